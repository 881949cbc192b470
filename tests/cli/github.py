"""What GitHub's runner does with a workflow's shell steps, and with the lines that they print."""

import re
import subprocess
import textwrap
from dataclasses import dataclass

from harness import ROOT

ESCAPES = {"%0D": "\r", "%0A": "\n", "%3A": ":", "%2C": ",", "%25": "%"}


def script(workflow, step):
    text = (ROOT / "examples/ci" / workflow).read_text()
    [body] = re.findall(rf"- name: {step}\n(?: {{8}}.*\n)*? {{8}}run: (.*\n(?: {{10}}.*\n)*)", text)
    return textwrap.dedent(body.removeprefix("|\n"))


def run_step(workflow, step, **options):
    command = ["bash", "-e", "-c", script(workflow, step)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    print(done.stdout, done.stderr)
    return done


@dataclass
class Command:
    name: str
    properties: dict
    message: str


def unescape(text, codes):
    return re.sub("|".join(codes), lambda found: ESCAPES[found[0]], text)


def commands(log):
    """Those that the runner obeys. It takes the older form, ##[name], anywhere in a line."""
    found, resume = [], None
    for line in re.split(r"\r\n?|\n", log):
        match = re.match(r"\s*::([^ ]*?)(?: (.*?))?::(.*)", line)
        match = match or re.search(r"##\[([^ \]]*)()[^\]]*\](.*)", line)
        if match and resume:
            resume = None if match[1] == resume else resume
        elif match and match[1] == "stop-commands":
            resume = match[3]
        elif match:
            pairs = [each.split("=", 1) for each in (match[2] or "").split(",") if each]
            properties = {name: unescape(value, ESCAPES) for name, value in pairs}
            found.append(Command(match[1], properties, unescape(match[3], ["%0D", "%0A", "%25"])))
    assert resume is None, "the steps after this one could give no command"
    return found
