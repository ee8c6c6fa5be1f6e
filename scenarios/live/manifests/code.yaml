apiVersion: v1
kind: ConfigMap
metadata:
  name: code
data:
  shop.py: |
    from ray import serve

    @serve.deployment(ray_actor_options={"num_cpus": 0.1})
    class Shop:
        def reconfigure(self, config):
            self.config = config

        async def __call__(self, request):
            return self.config

    app = Shop.bind()
  remember.py: |
    import ray

    @ray.remote(resources={"home": 1}, num_cpus=0)
    class Memory:
        word = None

        def swap(self, word):
            self.word, word = word, self.word
            return word

    ray.init(namespace="demo")
    ray.get(Memory.options(name="memory", lifetime="detached").remote().swap.remote("kept"))
  recall.py: |
    import ray

    ray.init(namespace="demo")
    assert ray.get(ray.get_actor("memory").swap.remote(None)) == "kept"
  awkward.py: |
    import json
    import os

    wanted = "it's \"q\" `id` $(id) $(PYTHONUNBUFFERED) $$ $$$ $HOME ${HOME} \\ 日本語\nline"
    # The variable itself will not do, since Ray expands $HOME when it sets it.
    job = json.loads(os.environ["RAY_JOB_CONFIG_JSON_ENV_VAR"])
    assert job["runtime_env"]["env_vars"]["AWKWARD"] == job["metadata"]["awkward"] == wanted, job
