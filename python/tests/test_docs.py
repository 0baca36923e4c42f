import re
from pathlib import Path

from support import run_script


def test_every_code_block() -> None:
    """`make check` puts the page beside the tests."""
    page = Path(__file__).with_name("python.md").read_text()
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    assert {language for language, _ in blocks} == {"python"}
    assert run_script("\n".join(code for _, code in blocks)) == ""
