import json
import subprocess
import sys

from tests.web.calling import SAMPLES


def test_the_demo_scores_the_sample_game():
    turns = json.loads((SAMPLES / "game" / "game.json").read_text())["turns"]
    command = [sys.executable, "-c", "from cli.main import main; main()", "demo"]
    demo = subprocess.run(
        [*command, "--no-browser", "--pace", "0", "--exit"], capture_output=True, timeout=120, check=True
    )
    said = [
        line.split(": ")[1] for line in demo.stdout.decode(errors="replace").splitlines() if ".jpg: " in line
    ]
    assert said == [f"{turn['player']} scores {turn['points']}." for turn in turns]
