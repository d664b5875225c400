"""How long it takes to install modsheet as the README says, start the live demo, and vote in a phone's browser."""

import re
import subprocess
import sys
import tempfile
import time
from itertools import takewhile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.measuring import verdict
from tests.support.browser import PHONE, QUIET, find_chromium

ROOT = Path(__file__).parents[1]


def vote(link):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        page = browser.new_context(**PHONE).new_page()
        page.goto(link)
        form = page.locator('[data-form="Vote"]')
        form.locator('label:has([value="Ben"])').tap()
        form.locator(".button").tap()
        page.locator(".notice", has_text="You vote for Ben.").wait_for()


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "venv", ".venv"], cwd=folder, check=True)
        install = [".venv/bin/pip", "install", "--quiet", "--no-cache-dir", "--disable-pip-version-check", "."]
        subprocess.run(install, cwd=folder, check=True)
        installed = time.perf_counter()
        command = [".venv/bin/modsheet", "demo", "--live", "--port", "0"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as demo:
            try:
                vote(re.findall(r"http://\S+", "".join(takewhile(lambda line: "Ctrl+C" not in line, demo.stdout)))[0])
                voted = time.perf_counter()
            finally:
                demo.kill()
    print(f"the install, into a new environment and without pip's cache: {installed - began:.0f} s")
    return int(not verdict("from there to a counted vote", voted - installed, 60, " s"))


if __name__ == "__main__":
    sys.exit(main())
