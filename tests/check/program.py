"""LDA over the protocol, with misbehaviours that its arguments switch on."""

import json
import os
import sys
import time

from tests.zoo.generative import LDA


class Misbehaving(LDA):
    def __init__(self, how=None):
        self.how = how

    def fit(self, X, y):
        os.write(1, b"noise on standard output\n")
        if max(map(max, X)) > 1e7:  # only huge-units
            if self.how == "hang":
                time.sleep(600)
            if self.how == "crash":
                os._exit(3)
        return super().fit(X, y)


def main(how=None, buffered=False):
    replies = []
    for request in map(json.loads, sys.stdin):
        try:
            model = Misbehaving(how).fit(request["X"], request["y"])
            line = json.dumps(
                {"id": request["id"], "log_proba": model.predict_log_proba(request["X_test"])}
            )
        except (ArithmeticError, ValueError) as error:
            line = json.dumps({"id": request["id"], "refused": str(error)})
        replies.append(line[:50] if how == "garble" and "huge" in request["id"] else line)
        if not buffered:
            print(replies.pop(), flush=True)
    print("\n".join(reversed(replies)))


if __name__ == "__main__":
    main(*sys.argv[1:])
