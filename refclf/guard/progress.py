"""What a long computation is doing now. The command line shows it on a terminal."""

task = ""
step = ""


def begin(activity: str) -> None:
    global task, step
    task, step = activity, ""


def note(activity: str) -> None:
    global step
    step = activity
