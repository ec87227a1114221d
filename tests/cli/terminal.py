"""The program on a real pseudo-terminal."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time

from program import command

PATIENCE = 60


class Terminal:
    def __init__(self, *arguments, columns=100):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 50, columns, 0, 0))
        self.process = subprocess.Popen(
            command(*arguments),
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=os.environ | {"TERM": "xterm", "LC_ALL": "C"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)
        self.unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def _read_more(self):
        assert select.select([self.master], [], [], PATIENCE)[0], self.unread
        try:
            more = os.read(self.master, 65536)
        except OSError:  # Linux reports the end of a terminal as an error
            return False
        self.unread += more.replace(b"\r", b"")
        return bool(more)

    def expect(self, text):
        """All that was shown up to the end of `text`."""
        while text.encode() not in self.unread:
            assert self._read_more(), self.unread
        before, found, self.unread = self.unread.partition(text.encode())
        return (before + found).decode()

    def prompt(self, text="credence> "):
        """Waits until the line editor has taken the terminal, and returns what came before."""
        shown = self.expect(text)
        deadline = time.monotonic() + PATIENCE
        while termios.tcgetattr(self.master)[3] & termios.ICANON:
            assert time.monotonic() < deadline
            time.sleep(0.001)
        return shown

    def type(self, keys):
        os.write(self.master, keys.encode())

    def enter(self, keys, prompt="credence> "):
        """What the entry printed."""
        self.type(keys + "\n")
        self.expect("\n")
        return self.prompt(prompt).removesuffix(prompt)

    def finish(self):
        """The exit status, and the rest of the screen."""
        while self._read_more():
            pass
        return self.process.wait(), self.unread.decode()
