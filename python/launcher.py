"""The command `credence` of the self-contained wheel, in which the program lies beside its libraries."""

import importlib.util
import os
import signal
import sys

# The package is found as Python would import it, so `pip install --user` works too.
package = importlib.util.find_spec("credence")
if package is None or package.origin is None:
    sys.exit("credence: this Python has no package `credence`; install it again")
folder = os.path.dirname(package.origin) + ".scripts"

# Python ignores these, and the program would inherit that.
for number in signal.SIGPIPE, signal.SIGXFSZ:
    signal.signal(number, signal.SIG_DFL)
# In a root without /proc, only this variable tells the loader where the program is.
os.execve(f"{folder}/credence", sys.argv, os.environ | {"LD_ORIGIN_PATH": folder})
