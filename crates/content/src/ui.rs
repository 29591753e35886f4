//! `ui.json`: labels and messages that every figure shares.

crate::table::texts! {
    /// Labels and messages that every figure shares.
    UiText {
        theme()
        theme_system()
        theme_light()
        theme_dark()
        scenes()
        open_alone()
        open_article()
        close()
        answer_hidden()
        show_answer()
        chart_keys()

        kinds_title()
        measured()
        measured_means()
        published()
        published_means()
        estimated()
        estimated_means()
        assumed(value)
        sources_title()
        gauge_arithmetic()
        gauge_memory()
        gauge_limit()

        unknown_figure(id, known)
        bad_link_value(key, value, cause)
        not_a_choice(choices)
        not_a_number()
        ambiguous_number()
        not_whole()
        out_of_range(min, max)
    }
}
