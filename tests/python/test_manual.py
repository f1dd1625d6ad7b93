"""The Python in the documentation and the examples runs as it is written."""

import os
import re
import runpy
from pathlib import Path

import pytest

import qinet

SOURCE = Path(os.environ["SRCDIR"])


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/file-format.md"])
def test_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    qinet.fit("sin(2*pi*x)").save("sin.safetensors")
    blocks = re.findall(r"```python\n(.*?)```", (SOURCE / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    names = {}
    for block in blocks:
        for package in ("torch", "safetensors", "onnx"):
            if re.search(rf"(import |from |to_){package}", block):
                pytest.importorskip(package)
        exec(block, names)


def test_the_stalled_model_is_repaired(capsys):
    pytest.importorskip("torch")
    runpy.run_path(str(SOURCE / "examples" / "repair_pytorch.py"))
    before, _, after = capsys.readouterr().out.splitlines()
    assert float(before.split()[1]) > 1e-4
    assert float(after.split()[1]) < 1e-13
