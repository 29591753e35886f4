// The scenes that tests go through. The race has tests of its own, before and after a run.

/** Each scene as it opens, and then in the states that crowd it most. */
export const scenes = {
  architecture: [
    ["", "gpu=m3-max&job=branchy&part=cpu-memory", "cpu=epyc-9554&gpu=mi300x&job=chain&at=3&part=multiprocessor", "gpu=gtx-580"],
    ["tab=inside", "tab=inside&batches=1&at=20", "tab=inside&obstacle=branch&ways=8&gpu=gtx-580"],
    ["tab=peak", "tab=peak&step=clock", "tab=peak&step=tensor&gpu=m3", "tab=peak&cpu=epyc-9554&gpu=b200"],
    ["tab=build", "tab=build&cores=4096", "tab=build&cores=1&serial=50", "tab=build&cores=16&serial=5"],
  ],
  matmul: [["", "size=8&cell=63", "size=2&mode=gpu&at=5"], ["tab=scale", "tab=scale&shape=transformer&gpu=gtx-580"]],
  attention: [
    ["", "step=scores&head=previous", "step=mask&sentence=chip&head=same&cell=9"],
    ["tab=length", "tab=length&tokens=131072&scope=large-model", "tab=length&tokens=128&kernel=fused&scope=large-layer", "tab=length&tokens=1"],
  ],
  train: [["", "axis=steps&size=large&temperature=2"], ["tab=gap", "tab=gap&bits=16"], ["tab=step", "tab=step&size=tiny"]],
  flops: [["", "model=deepseek-v3&context=1000000", "model=llama3.1-405b&layers=3&context=1", "model=custom&family=qwen3_moe&nested=1"]],
  loading: [
    ["", "model=deepseek-v3&device=gtx-580&storage=sata-ssd&bits=64", "model=llama2-70b&offload=1&storage=ddr5-5600-dual", "model=gpt3-175b&device=m3-max&count=3"],
    ["tab=token", "tab=token&model=gpt2-small&bits=1&device=b200"],
  ],
  benchmark: [
    ["", "model=llama3.1-405b&tokens=1000T&device=epyc-9554&guess=5", "params=100T&tokens=1000T&count=1M&device=m3&utilisation=0.1%", "params=1&tokens=1&answer=hidden"],
    ["tab=inference", "tab=inference&model=gpt3-175b&device=xeon-6426y", "tab=inference&model=gpt3-175b&split=5&context=9999", "tab=inference&batch=1024&context=128&model=gpt2-small&device=mi300x"],
    ["tab=memory", "tab=memory&mode=training&model=deepseek-v3&device=epyc-9554&batch=100k&context=10M"],
  ],
  economics: [["", "model=llama2-70b&tokens=2T&runs=100", "runs=1", "electricity=9", "device=m3", "tokens=1&device=xeon-6426y"]],
  timeline: [["", "axis=parameters&milestone=gpt4", "axis=count&milestone=deepseek-v3", "milestone=grok3"]],
  takeaways: [[""], ["tab=you"], ["tab=choose", "tab=choose&job=small", "tab=choose&job=pretraining"]],
  roofline: [["", "cpu=epyc-9554&gpu=m3"], ["tab=batch", "tab=batch&batch=4096&model=deepseek-v3&device=ryzen-7950x&context=1"]],
  ladder: [["", "rung=simd&view=source", "rung=cpu-naive&at=77"], ["tab=own"]],
  primer: [[""], ["tab=pytorch"], ["tab=timing"], ["tab=watching"], ["tab=batch"], ["tab=parallel"]],
};

/** A link to every scene as it opens, the race included. */
export const openings = ["race?", ...Object.entries(scenes).flatMap(([id, states]) => states.map(([keys]) => `${id}?${keys}`))];
