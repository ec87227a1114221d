"""Drives headless Chromium on local files, by its DevTools protocol over a pair of pipes."""

import base64
import json
import os
import select
import shlex
import subprocess
from pathlib import Path

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # Chromium's sandbox does not start as root or in most containers.
    "--no-first-run",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36, "ArrowUp": 38, "ArrowDown": 40}
PATIENCE = 120


class Browser:
    """One tab. `events` holds what it has reported since it last opened a page."""

    def __init__(self, profile):
        command = shlex.join(["chromium", *FLAGS, f"--user-data-dir={profile}"])
        self.process = subprocess.Popen(
            f"exec {command} 3<&0 4>&1 </dev/null >/dev/null 2>&1",
            shell=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.unread, self.events, self.session = b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium does not answer"
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **parameters):
        request = {"id": 1, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while "id" not in (message := self.receive()):
            self.events.append(message)
        assert "result" in message, message
        return message["result"]

    def reported(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, scheme="light", width=1400, height=900):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.events.clear()
        self.call("Page.navigate", url=Path(path).resolve().as_uri())
        while not self.reported("Page.loadEventFired"):
            self.events.append(self.receive())

    def evaluate(self, expression):
        """Its value, once the page has dealt with all that came before."""
        settled = f"new Promise((go) => requestAnimationFrame(() => setTimeout(go))).then(() => {expression})"
        answer = self.call("Runtime.evaluate", expression=settled, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        """Of the elements that match and are shown."""
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(
            f"{elements}.filter((one) => one.checkVisibility()).map((one) => one.textContent)"
        )

    def click(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).click()")

    def press(self, *keys):
        for key in keys:
            text = "\r" if key == "Enter" else "" if key in KEY_CODES else key
            for kind in ("keyDown", "keyUp"):
                code = KEY_CODES.get(key, 0)
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text, windowsVirtualKeyCode=code)
            self.evaluate("null")

    def screenshot(self):
        self.evaluate("null")
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
