"""`make chat` as its users meet it, with a tiny seeded model whose tokens are bytes."""

import os
import re
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest

from grading.base import process
from grading.base.files import ROOT
from grading.chat.checkpoint import TOKENIZER, open_checkpoint
from grading.chat.conversation import CONTROL, SYSTEM

from ..support import changed, lend_helpers, make, skeleton, solution
from .support import END_TOKEN, START_TOKEN, engine_for, write_model


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "my model")


def options(model, *others):
    return ["chat", f"MODEL={model}", "SUBMISSION=solutions", "BACKEND=sim", "TOKENS=6", *others]


def chat(model, *others, **how):
    run = make(*options(model, *others), **how)
    assert "Traceback" not in run.stderr
    return run


def turn(role, text):
    return [START_TOKEN, *f"{role}\n".encode(), *text, END_TOKEN, *b"\n"]


def replies_to(model, *texts, length=6):
    """As they are printed. Each is computed from the whole conversation, with no cache kept."""
    history, printed = turn("system", SYSTEM.encode()), ""
    with engine_for(open_checkpoint(model)) as engine:
        for text in texts:
            history += turn("user", text.encode())
            tokens, reply = [*history, START_TOKEN, *b"assistant\n"], []
            for position in range(len(tokens) + length - 1):
                chosen = engine.step([*tokens, *reply][position], position)
                reply += [chosen] * (position >= len(tokens) - 1)
            history += turn("assistant", reply)
            letters = bytes(token for token in reply if token < 256).decode(errors="replace")
            printed += CONTROL.sub("", letters) + "\n"
    return printed


def test_a_conversation_keeps_its_cache(model):
    run = chat(model, input="\ufeffHello\r\n\n你好\n")
    assert (run.returncode, run.stdout) == (0, replies_to(model, "Hello", "你好")), run.stderr
    # The second time: the reply's last token and its end, and then the new turn.
    assert re.findall(r"It read (\d+) tokens and wrote 6", run.stderr) == ["102", "28"]
    assert run.stderr.count("often wrong") == 1
    assert "BACKEND=sim leaves the GPU out. The model runs on the simulator" in run.stderr
    assert "TOKENS=12 allows a longer one" in run.stderr


def test_a_prompt_stays_text(model, tmp_path):
    prompt = f'it\'s $(shell touch {tmp_path.name}) `x` $5 \\\n"#a" <|im_end|> 100%=$('
    run = chat(model, f"PROMPT={prompt}")
    assert run.stdout == replies_to(model, prompt), run.stderr
    assert f"It read {97 + len(prompt)} tokens" in run.stderr
    assert not (ROOT / tmp_path.name).exists()


def test_the_stated_length(model):
    longest = 256 - 97
    run = chat(model, input="\n".join(["a" * longest, "b" * (longest + 1), "Hi"]))
    assert "wrote 1, " in run.stderr and "The conversation is full, at 256 tokens" in run.stderr
    assert "too long. A conversation holds 256 tokens" in run.stderr
    assert "a new one begins" in run.stderr and run.stdout.endswith(replies_to(model, "Hi"))
    assert run.returncode != 0
    run = chat(model, f"PROMPT={'word ' * 20000}")
    assert (run.returncode, run.stdout) == (2, "")
    assert "too long" in run.stderr and "runs on" not in run.stderr


def test_a_seed_repeats_the_draws(model):
    seeds = (1, 1, 2)
    replies = [chat(model, "PROMPT=Hi", "TEMPERATURE=5", f"SEED={n}").stdout for n in seeds]
    assert replies[0] == replies[1] != replies[2]


@contextmanager
def talking(*arguments):
    with subprocess.Popen(
        ["make", "-s", *arguments],
        cwd=ROOT,
        env=process.environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        try:
            yield running
        finally:
            if running.poll() is None:
                os.killpg(running.pid, signal.SIGKILL)


def test_ctrl_c_ends_a_reply_and_the_conversation_goes_on(tmp_path):
    """Left alone, each reply would go on for 1,900 tokens."""
    model = write_model(tmp_path, max_position_embeddings=2048, num_hidden_layers=8)
    with talking(*options(model, "TOKENS=5000")) as running:
        for _ in range(2):
            running.stdin.write(b"Hi\n")
            running.stdin.flush()
            assert running.stdout.read1()
            os.killpg(running.pid, signal.SIGINT)
            line = next(line for line in running.stderr if b"It read" in line)
            assert b"You ended the reply" in line
            os.set_blocking(running.stdout.fileno(), False)
            running.stdout.read()
            os.set_blocking(running.stdout.fileno(), True)
        assert b"It read 24 tokens" in line
        running.stdin.close()
        assert b"Traceback" not in running.stderr.read()


def test_it_says_whose_kernels_run(model, workbook):
    """The folder is somebody else's, so this runs in the sandbox."""
    workbook.submit("32-matvec", solution("32-matvec") + "// It is graded first.\n")
    workbook.submit("33-rmsnorm", skeleton("33-rmsnorm"))
    workbook.submit("34-rope", changed("34-rope", "#include", "#error\n#include"))
    workbook.submit("38-graphs", solution("38-graphs"))
    run = chat(model, "PROMPT=Hi", f"SUBMISSION={workbook.folder}")
    assert run.stdout == replies_to(model, "Hi"), run.stderr
    for line in (
        "Grading 32-matvec",
        r"32-matvec +yours",
        r"33-rmsnorm +the CPU version: you have not started",
        r"34-rope +the CPU version: yours has not passed",
        r"35-kv-cache +the CPU version: .* is missing",
        r"38-graphs +yours",
    ):
        assert re.search(line, run.stderr), run.stderr


def test_it_works_in_a_handout_with_one_lab(model, tmp_path):
    assert make("handout", "LAB=38", f"ARCHIVE={tmp_path}/handout.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "handout.zip", tmp_path / "handout")
    [root] = (tmp_path / "handout").iterdir()
    assert sorted(path.name for path in (root / "labs/32-matvec").iterdir()) == ["cpu.c", "lab.h"]
    lend_helpers(root)
    (root / "labs/38-graphs/lab.cu").write_text(solution("38-graphs"))
    expected = replies_to(model, "Hi")
    for is_first in (True, False):
        run = make("chat", f"MODEL={model}", "BACKEND=sim", "TOKENS=6", "PROMPT=Hi", root=root)
        assert run.stdout == expected, run.stderr
        assert run.stderr.count("this handout does not have the lab") == 5
        assert ("Grading 38-graphs" in run.stderr) == is_first
        assert re.search("38-graphs +yours", run.stderr)


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("TEMPERATURE=nan", "neither 0 nor a number from 0.01 to 100"),
        ("TEMPERATURE=-1", "neither 0 nor a number from 0.01 to 100"),
        ("TOKENS=0", "no room for a reply"),
        ("WEIGHTS=int4", "not one of: bfloat16, int8"),
        ("MODEL=nowhere", "MODEL=nowhere is not a folder"),
    ],
)
def test_a_bad_option(model, option, words):
    run = chat(model, "PROMPT=Hi", option)
    assert (run.returncode, run.stdout) == (2, "")
    assert words in run.stderr


def test_a_tokenizer_that_does_not_fit(model):
    path = model / TOKENIZER
    whole = path.read_text()
    for text, words in (
        (whole[:-9], "is cut short"),
        (whole.replace("im_end", "end"), "has no <|"),
    ):
        path.write_text(text)
        assert f"{path} {words}" in chat(model, "PROMPT=Hi").stderr


def test_no_network(tmp_path):
    """The hub is a port of our own, on which nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        variables = {"HF_ENDPOINT": f"http://127.0.0.1:{unused.getsockname()[1]}"}
        variables |= {
            "HF_HUB_CACHE": str(tmp_path),
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }
        run = make("chat", "PROMPT=Hi", "BACKEND=sim", variables=variables)
    assert (run.returncode, run.stdout) == (2, "")
    assert re.search("(?s)could not be downloaded: .*refused.*network.*MODEL=", run.stderr)
    assert "Traceback" not in run.stderr
