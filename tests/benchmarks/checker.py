"""A whole `refclf check` process against scikit-learn's `check_estimator`, and on homework."""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from ..check.test_repair import DESCENT, GAUSSIAN
from .timing import process, ratio

PEERS = {
    "lda": "discriminant_analysis:LinearDiscriminantAnalysis",
    "qda": "discriminant_analysis:QuadraticDiscriminantAnalysis",
    "gnb": "naive_bayes:GaussianNB",
    "multinomial-nb": "naive_bayes:MultinomialNB",
    "logistic": "linear_model:LogisticRegression",
    "softmax": "linear_model:LogisticRegression",
    "knn": "neighbors:KNeighborsClassifier",
}
SCRIPT = """
from sklearn.{} import {} as Model
from sklearn.utils.estimator_checks import check_estimator
check_estimator(Model(), on_fail=None, on_skip=None)
"""


def checker():
    """Each class has its default arguments, so the check must also find its conventions."""
    rows = []
    for name, peer in PEERS.items():
        ours, _ = process("-m", "refclf", "check", name, "--impl", f"sklearn.{peer}")
        theirs, _ = process("-W", "ignore", "-c", SCRIPT.format(*peer.split(":")), statuses="0")
        rows.append([f"`{name}`", f"{ours:.1f} s", f"{theirs:.1f} s", ratio(ours, theirs)])
    return ["Checking a scikit-learn class", "`refclf check`", "`check_estimator`", "Ratio"], rows


def homework():
    """Elapsed times, since a directory uses every core. Every other file in it has a bug."""
    edits = ("/ (2 * var)", "/ var"), ("log(self.priors[k])", "self.priors[k]")
    faulty = [GAUSSIAN.replace(*edit) for edit in edits]
    files = {"correct.py": GAUSSIAN, "faulty.py": faulty[0], "descent.py": DESCENT}
    files["uphill.py"] = DESCENT.replace("self.b -=", "self.b +=")
    files |= {f"thirty/{n}.py": GAUSSIAN if n % 2 else faulty[n // 2 % 2] for n in range(30)}
    rows = []
    with tempfile.TemporaryDirectory() as directory:
        (Path(directory) / "thirty").mkdir()
        for name, text in files.items():
            (Path(directory) / name).write_text(text)
        for words in [
            "check gnb --impl @correct.py",
            "check gnb --impl @faulty.py",
            "check gnb --impl @faulty.py --fix",
            "check logistic --impl @descent.py",
            "check logistic --impl @uphill.py --fix",
            "check gnb --impl @thirty",
            "book @book --no-open",
        ]:
            command = [word.replace("@", f"{directory}/") for word in words.split()]
            started = perf_counter()
            done = subprocess.run([sys.executable, "-m", "refclf", *command], capture_output=True)
            assert done.returncode in (0, 1), done.stderr
            rows.append([f"`{words.replace('@', '')}`", f"{perf_counter() - started:.1f} s"])
    return ["Homework, and the book", "elapsed"], rows
