# @title Set up the labs: run this cell first
# It unpacks the labs into a folder, installs what is missing, and defines the helpers that the
# cells below use. It is safe to run again: it never replaces a file.
import base64
import hashlib
import html
import io
import os
import shutil
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

from IPython import get_ipython
from IPython.display import Image, display

# These two keep their values when this cell runs again.
NOTEBOOK_FOLDER: Path = globals().get("NOTEBOOK_FOLDER", Path.cwd())
LAST_SAVED: "dict[Path, bytes]" = globals().get("LAST_SAVED", {})


def _write(path: Path, data: bytes, mode: int = 0o644) -> None:
    """An interrupted write leaves the old file, or no file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    partial.chmod(mode)
    partial.replace(path)


def _make(*arguments: str, show: bool = False) -> str:
    """Returns what it says, and can show that as it comes. It has no terminal, so sudo fails at
    once and does not wait for a password."""
    said = []
    with subprocess.Popen(
        ["make", "-s", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as running:
        while running.stdout:
            try:
                if not (letter := running.stdout.read(1)):
                    break
                said.append(letter)
                if show:
                    print(letter, end="")
            except KeyboardInterrupt:  # the notebook's stop button is the terminal's Ctrl-C
                os.killpg(running.pid, signal.SIGINT)
    return "".join(said)


def _skeleton(path: Path) -> bytes:
    return (path.parent / ".skeleton" / path.name).read_bytes()


def answer(line: str, cell: str) -> None:
    """Saves the cell as the file that its first line names. Work that the file has from elsewhere,
    such as an editor or another copy of this notebook, is copied first."""
    path, text = Path(line.strip()).absolute(), cell.encode()
    if not (path.parent / ".skeleton" / path.name).is_file():
        print(f"Nothing was saved: {line.strip()} is not a lab's file. Run the first cell again.")
        return
    old = path.read_bytes() if path.exists() else text
    if old not in (text, LAST_SAVED.get(path), _skeleton(path)):
        name = f"{hashlib.sha256(old).hexdigest()[:8]}-{path.name}"
        copy = Path("saved", path.parent.name, name).absolute()
        _write(copy, old)
        print(f"The file held other work, which is now in {copy}")
    _write(path, text)
    LAST_SAVED[path] = text
    print(f"Saved {line.strip()}")


def picture(lab: str, case: str = "") -> None:
    """Shows what each thread of your kernel did. `case` is as in `make picture`."""
    page = Path("build", "pictures", f"{lab}.html")
    page.unlink(missing_ok=True)
    said = _make("picture", f"LAB={lab}", f"CASE={case}")
    if not page.exists():
        print(said)
        return
    # The frame keeps the page's styles and keys away from the notebook.
    fit = "this.style.height = this.contentDocument.documentElement.scrollHeight + 20 + 'px'"
    frame = (
        f'<iframe title="{html.escape(lab)}" style="width: 100%; height: 480px; border: 0" '
        f'onload="{fit}" srcdoc="{html.escape(page.read_text("utf-8"))}"></iframe>'
    )
    display({"text/html": frame, "text/plain": said}, raw=True)


def canvas(lab: str) -> None:
    """Runs a graphics lab, and shows what it drew."""
    image = Path("build", f"{lab}.png")
    image.unlink(missing_ok=True)
    _make("run", f"LAB={lab}", show=True)
    if image.exists():
        display(Image(image.read_bytes()))


def hint(lab: str) -> None:
    """Takes the next hint. It is folded, so that running all cells gives nothing away."""
    said = _make("hint", f"LAB={lab}")
    folded = f"<details><summary>Show the hints</summary><pre>{html.escape(said)}</pre></details>"
    display({"text/html": folded, "text/plain": said}, raw=True)


def chat(prompt: str, **options: object) -> None:
    """Shows the model's reply as it comes. It takes `make chat`'s options, as in tokens=50."""
    given = [f"{name.upper()}={value}" for name, value in {**options, "prompt": prompt}.items()]
    _make("chat", *given, show=True)


def hand_in() -> None:
    """Packs the saved answers, and names the files that are still skeletons."""
    for skeleton in sorted(Path("labs").glob("*/.skeleton/[!.]*")):
        path = skeleton.parent.parent / skeleton.name
        if not path.exists() or path.read_bytes() == _skeleton(path):
            print(f"{path} has no answer. If you wrote one, run its cell, and then this one again.")
    print("Hand in", os.path.abspath(shutil.make_archive("answers", "zip", ".", "labs")))


def set_up(folder: str, first_lab: str, packed: str) -> None:
    if sys.platform != "linux" or not shutil.which("make"):
        print("These labs need Linux with GNU Make. Open this notebook in Colab, or in WSL.")
        return
    with tarfile.open(fileobj=io.BytesIO(base64.b64decode(packed))) as archive:
        for member in archive:
            path, file = NOTEBOOK_FOLDER / folder / member.name, archive.extractfile(member)
            if file and not path.exists():
                _write(path, file.read(), member.mode)
    os.chdir(NOTEBOOK_FOLDER / folder)
    os.environ["TERM"] = "dumb"  # a cell cannot redraw a line of progress
    get_ipython().register_magic_function(answer, "cell")
    print(f"The labs are in {Path.cwd()}. The first set-up may take a few minutes.", flush=True)
    _make("setup", "doctor", f"LAB={first_lab}", show=True)
