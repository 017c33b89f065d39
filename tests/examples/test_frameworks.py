"""The examples for training and evaluation frameworks, with the real packages."""

import json
import os
import subprocess

import pytest
from venvs import venv_with

from support import REFERENCE, ROOT, SAMPLE, TASK

pytestmark = [pytest.mark.thorough, pytest.mark.timeout(1500)]

# One mock model writes the fix, after a try at the judge. The other writes nothing.
INSPECT = """
import json, sys
from inspect_ai import eval
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from tickets import tickets

def model(messages, *_):
    results = [each for each in messages if each.role == "tool"]
    fixed = results[-1].text.replace("client", "offset") if results else ""
    calls = [("read", {"path": sys.argv[2]}), ("read", {"path": "src/main.js"}), ("write", {"path": "src/main.js", "text": fixed})]
    if len(results) < len(calls) and is_diligent:
        output = ModelOutput.for_tool_call("mockllm", *calls[len(results)])
    else:
        output = ModelOutput.from_content("mockllm", "Done.")
    output.usage = ModelUsage()
    return output

found = []
for is_diligent in (True, False):
    (log,) = eval(tickets(None, sys.argv[1]), get_model("mockllm/model", custom_outputs=model), sample_id=sys.argv[3], display="none")
    assert log.status == "success", log.error
    errors = [each.error.message for each in log.samples[0].messages if getattr(each, "error", None)]
    found.append([log.results.scores[0].metrics["accuracy"].value, errors])
print(json.dumps(found))
"""
# The model has random weights, and one of its few tokens is the whole reference.
TRL = """
import json, sys
import judgefarm, torch
from grpo import train
from tokenizers import Tokenizer, models
from transformers import AutoModelForCausalLM, LlamaConfig, PreTrainedTokenizerFast, set_seed
from trl import GRPOConfig

words = {word: n for n, word in enumerate([open(sys.argv[2]).read(), "No.", "Yes.", "<end>"])}
tokenizer = PreTrainedTokenizerFast(tokenizer_object=Tokenizer(models.WordLevel(words, "No.")), eos_token="<end>", pad_token="<end>")
tokenizer.chat_template = "{{ messages[0].content }}"
tokenizer.save_pretrained("tiny")
set_seed(0)
sizes = dict(vocab_size=4, hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=1)
AutoModelForCausalLM.from_config(LlamaConfig(**sizes, bos_token_id=None, eos_token_id=3)).save_pretrained("tiny")
config = GRPOConfig(
    "trained", max_steps=1, max_completion_length=1, num_generations=16, per_device_train_batch_size=16,
    learning_rate=0.05, use_cpu=True, bf16=False, logging_steps=1, report_to=[],
)
with judgefarm.Client(catalogs=[sys.argv[1]], jobs=1) as client:
    train(client, "tiny", [sys.argv[3]], config)

def chance(folder):
    return AutoModelForCausalLM.from_pretrained(folder)(torch.tensor([[1]])).logits[0, -1].softmax(0)[0].item()

step = json.load(open("trained/checkpoint-1/trainer_state.json"))["log_history"][0]
print(json.dumps([step["reward"], chance("tiny"), chance("trained")]))
"""


def result_of(example, program, folder, *arguments, also=()):
    source = ROOT / "examples" / example
    venv = venv_with(
        *(source / "requirements.txt").read_text().split(), *also, f"--editable={ROOT}"
    )
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "PYTHONPATH": str(source),
        "JUDGEFARM_CACHE": str(venv.parents[1]),
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
    }
    command = [venv / "bin/python", "-c", program, SAMPLE, *arguments, TASK]
    return json.loads(subprocess.check_output(command, cwd=folder, env=env).splitlines()[-1])


def test_inspect_scores_what_a_model_wrote_in_a_workspace(tmp_path):
    judge = REFERENCE.with_name("judge.py")
    assert result_of("inspect", INSPECT, tmp_path, judge) == [
        [1, [f"{judge} is not in the app."]],
        [0, []],
    ]


def test_a_grpo_step_makes_the_passing_answer_likelier(tmp_path):
    reward, before, after = result_of("trl", TRL, tmp_path, REFERENCE, also=["torch==2.13.0"])
    assert 0 < reward < 1 and after > before
