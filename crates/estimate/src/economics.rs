//! The cost of renting devices compared with buying them. Rent includes electricity, and a purchase does not.

use content::Costs;

use crate::Chip;

/// The hours of an average month.
pub const MONTH_HOURS: f64 = 730.5;

/// A job that is run over and over, and the prices of the devices that run it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RentOrBuy {
    /// The wall-clock time of one run, in hours.
    pub hours: f64,
    /// The number of devices that a run uses.
    pub count: f64,
    /// The number of runs wanted per month.
    pub runs: f64,
    /// The price of one device in dollars, including its share of a host server.
    pub price: f64,
    /// The rent of one device, in dollars per hour.
    pub rent: f64,
    /// The power draw of one device including cooling, in kilowatts.
    pub kilowatts: f64,
    /// The price of electricity, in dollars per kilowatt-hour.
    pub electricity: f64,
    /// The years that a bought device lasts.
    pub lifetime: f64,
}

/// The choice between renting and buying.
#[deprecated(note = "renamed to `RentOrBuy`")]
pub type Deal = RentOrBuy;

impl RentOrBuy {
    /// One device at its listed prices, kept busy all month with one-hour runs. Returns `None` if the device lacks a
    /// purchase price or a rental price.
    pub fn listed(chip: &Chip, costs: &Costs) -> Option<Self> {
        Some(Self {
            hours: 1.0,
            count: 1.0,
            runs: MONTH_HOURS,
            price: chip.device.price_usd.as_ref()?.value,
            rent: chip.device.rent_usd_h.as_ref()?.value,
            kilowatts: chip.design.power_w.value / 1e3 * costs.cooling.value,
            electricity: costs.electricity_usd_kwh.value,
            lifetime: costs.lifetime_years.value,
        })
    }

    /// The cost in dollars of `runs` runs on rented devices.
    pub fn rented(&self, runs: f64) -> f64 {
        runs * self.hours * self.count * self.rent
    }

    /// The electricity cost in dollars of `runs` runs on bought devices.
    pub fn powered(&self, runs: f64) -> f64 {
        runs * self.hours * self.count * self.kilowatts * self.electricity
    }

    /// The cost in dollars of buying the devices and powering them for `runs` runs.
    pub fn bought(&self, runs: f64) -> f64 {
        self.count * self.price + self.powered(runs)
    }

    /// The number of runs after which buying is cheaper than renting, or `None` if it never is.
    pub fn break_even(&self) -> Option<f64> {
        let saving = self.rented(1.0) - self.powered(1.0);
        Some(self.bought(0.0) / saving).filter(|runs| saving > 0.0 && runs.is_finite())
    }

    /// The runs that the bought devices can get through in a month.
    pub fn capacity(&self) -> f64 {
        MONTH_HOURS / self.hours
    }

    /// The months needed for `runs` runs at the wanted monthly rate, or at the devices' capacity if that is lower.
    pub fn months(&self, runs: f64) -> f64 {
        runs / self.runs.min(self.capacity())
    }

    /// The number of runs that the bought devices complete within their lifetime.
    pub fn lifetime_runs(&self) -> f64 {
        12.0 * self.lifetime / self.months(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const A100: RentOrBuy = RentOrBuy {
        hours: 10.0,
        count: 1.0,
        runs: 30.0,
        price: 17_499.0,
        rent: 1.89,
        kilowatts: 0.4,
        electricity: 0.0826,
        lifetime: 5.0,
    };

    #[test]
    fn an_a100_pays_for_itself_after_9400_hours() {
        let runs = A100.break_even().unwrap();
        assert_eq!((runs.round(), A100.months(runs).round()), (942.0, 31.0));
        assert!((A100.bought(runs) - A100.rented(runs)).abs() < 1e-6);
    }

    #[test]
    fn electricity_is_never_added_to_rent_and_can_make_buying_pointless() {
        let dear = RentOrBuy { electricity: 5.0, ..A100 };
        assert_eq!((dear.rented(3.0), dear.break_even()), (A100.rented(3.0), None));
    }

    #[test]
    fn a_month_holds_only_so_many_runs() {
        let eager = RentOrBuy { runs: 1000.0, ..A100 };
        assert_eq!((eager.months(73.05), eager.lifetime_runs().round()), (1.0, 4383.0));
    }
}
