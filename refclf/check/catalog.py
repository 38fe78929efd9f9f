"""The catalogue: every sentence of a report, keyed by CODE or CODE/VARIANT.

Keys that start with `phrase/`, `order/`, `quantity/` or `symptom/` are parts of other sentences.
`findings.py` lists the format specifications.
"""

# Clauses that several templates share.
_BATCHES = "in batches of {sizes} rows (the last has no row of class 0)"
_EXAMPLE = "At x = {x} you give the {output} {first} with"
_WEIGHT_EXAMPLE = _EXAMPLE + " weights of 1 to 5, and {second} with rows repeated as often."
_SCORE_EXAMPLE = "At x = {x} the classes' scores are {scores}, and {method} gives {output}."
_IN_THAT_ORDER = "In that order, every ordinary case agrees."

TEMPLATES: dict[str, str] = {
    # --- The call, single formulas, and the report as a whole ---
    "agrees": "Every case passes.",
    "pinned": "The check asked for {flags}.",
    "options/expected": "The expected values here are those with {flags}.",
    "checker-failed": "The checker failed on this program, through a bug of its own: {error}.",
    "not-loaded": "The program cannot be loaded: {error}.",
    "not-loaded/refused": "{error}",
    "not-called": "No way to fit and predict with this program was found.",
    "not-called/guessed": (
        "The call is a guess, so the differences below may be the checker's doing and not a bug."
    ),
    "not-called/adapter": (
        "To settle it, complete the adapter below, save it as adapter.py, and check it with "
        "--impl adapter.py:run."
    ),
    "called": "Called as {steps:;}, with {details:,}.",
    "called/estimator": "Called by its fit and predict methods, with {details:,}.",
    "called/lines": "its own statements from {first:line} to {last:line}",
    "called/transposed": "X as features × rows",
    "called/ones": "a {position} column of ones",
    "called/ones-in-queries": "a {position} column of ones in the test points",
    "called/labels-from-one": "labels 1 … K",
    "called/labels": "the labels {labels:and}",
    "called/label-shape": "y as {shape}",
    "called/table": "the label in each row's {position} column",
    "called/pairs": "each row as a pair (features, label)",
    "called/each-query": "each row x of X_test in turn",
    "called/start": "start = zeros({shape})",
    "note-call/import": "Note: the file uses {name} and does not import it, so the checker did.",
    "note-call/iterations": "Note: the checker lowered the iteration count to {count:,}.",
    "note-call/not-checked": "Note: the file also has {name}, which is not checked.",
    "method-fails": "Your {name} failed when the checker called it: {error}.",
    "method-fails/invalid": (
        "Your {name} did not give one label, or one number for each class, for each test point."
    ),
    "inconsistent/method": "Your predicted labels are not the classes that {name} ranks highest.",
    "sum/method": "Your {name} does not give probabilities from 0 to 1 that sum to 1 in each row.",
    "sum/log-method": "Your {name} does not give the logarithms of probabilities that sum to 1.",
    "stray-global": (
        "`{routine}` reads the global `{name}`, although such data is passed in as a parameter. "
        "The checker set that global to the case's data, which hides any difference between them."
    ),
    "class-index": (
        "With the labels {labels:and}, your predictions are the classes' indices from 0, and not "
        "their labels."
    ),
    "twin-second-fit/object": (
        "A second fit of the same object gives wrong answers: it keeps state from the first."
    ),
    "ignored-option/k": "Your answers stay the same when k changes from {k} to {other_k}.",
    "formula-call": "The function is called with ({parameters}).",
    "formula-case": "On {description}: {error}.",
    "formula-case/differs": "On {description}: your result is not the expected one.",
    "formula-case/digits": (
        "On {description}: only {digits:.0f} digits are right, and a careful version keeps "
        "{required_digits:.0f}."
    ),
    "formula-case/shape": "the result is {value:.40}, where {count} numbers are expected",
    "formula-factor": "Your result is the expected one times {factor:.6g}.",
    "formula-factor/varying": (
        "Your result is off by the factors {factors}: a divisor, or a mean for a sum?"
    ),
    "example/refit": "the same object was fitted on 2 X + 1, with the labels rotated",
    # --- Reading the source, comparing results, and secondary interfaces ---
    "syntax-error": "{location} has a syntax error: {error}. That code was not run.",
    "syntax-error/python2": (
        "{location} has a syntax error: {error}. That code is Python 2, and was not run. Convert "
        "it to Python 3."
    ),
    # Clauses of the sentences below.
    "failure": "{case} ({description}): {detail}",
    "failure/sentence": "{failure}.",
    "failure/label": "label {actual}, where the true one is {expected}",
    "failure/nan": "NaN in {output}",
    "failure/value": (
        "a {quantity} of {actual:.{digits}g}, where the true one is {expected:.{digits}g}"
    ),
    "cases/all": "every case",
    "cases/ordinary": "every ordinary case",
    "cases/compared": "each of the {count} ordinary cases compared",
    "output/proba": "probabilities",
    "output/scores": "scores (relative to the best)",
    "output/labels": "label",
    "mismatch/scores": "{method}, at any positive scale. " + _SCORE_EXAMPLE,
    "mismatch/labels": "{method}. " + _SCORE_EXAMPLE,
    # Case results.
    "no-answer": "On {failure}.",
    "no-answer/several": "On {failure}. The same on {others:and}.",
    "hard-case": "On {failure}.",
    "differs/unexplained": (
        "No cause was confirmed. {count:#ordinary case} gave other answers, such as {failure}."
    ),
    "options/agreement": "With {flags}, {cases} agrees.",
    "options/agreement-digits": "With {flags}, {cases} agrees to {digits} digits.",
    "note-no-estimate": (
        "Note: you give answers on data that has no estimate ({cases:and}). That does not count "
        "against you."
    ),
    "note-no-estimate/timeout": "Note: you timed out where no estimate exists: {cases:and}.",
    "note-not-compared": "Note: not compared: {cases:and}. {reason}",
    "note-binary": "Note: you fit two classes as one logistic regression, which doubles l2.",
    "note-ties": "Note: you break tied votes otherwise. The lectures give no rule for them.",
    "note-mutates": "Note: predicting changes the rows that it is given.",
    # Secondary interfaces.
    "side-partial-fit/one-batch": (
        "Given all the rows in one call, your partial_fit does not give the model that your fit "
        "gives. " + _EXAMPLE + " partial_fit, and {second} with fit."
    ),
    "side-partial-fit/error": (
        "Your partial_fit takes all the rows in one call, but " + _BATCHES + " it raises {error}"
    ),
    "side-partial-fit/batches": (
        "Given the rows " + _BATCHES + ", your partial_fit does not end at the model that your fit "
        "gives on all of them. " + _EXAMPLE + " batches, and {second} with fit."
    ),
    "side-sample-weight/ignored": (
        "Your fit ignores sample_weight: its answers are exactly those without it. "
        + _WEIGHT_EXAMPLE
    ),
    "side-sample-weight/differs": (
        "Your fit does not treat a sample_weight of n as n copies of the row. " + _WEIGHT_EXAMPLE
    ),
    "side-decision-function": "Your decision_function does not match your {mismatch}",
    "side-coef": "The scores X @ coef_.T + intercept_ do not match your {mismatch}",
    "side-means": (
        "Your predictions are right, but your means_[{k}] is {actual}, and the mean of the rows of "
        "class {k} is {expected}."
    ),
    "side-priors": (
        "Your priors_ is {actual}, but your probabilities are those of the priors {expected}."
    ),
    # --- Options ---
    "option-divisor/mle": "Your {estimates} divide by {row_count}.",
    "option-divisor/unbiased": (
        "Your {estimates} divide by {row_count} - {mean_count}; the lecture divides by {row_count}."
    ),
    "option-divisor/n-1": "Your {estimates} divide by {row_count} - 1.",
    "option-pooling/equal": (
        "You average the classes' {estimates} plainly; the lecture weights each by its size."
    ),
    "option-pooling/prior": "You weight the classes' {estimates} by their priors.",
    "option-priors/none": "Your priors are the class frequencies.",
    "option-priors/uniform": "You give every class the same prior, or leave the prior out.",
    "option-priors": "Your priors are fixed at {value}.",
    "option-prior-alpha": "You add {value} to the size of each class in its prior.",
    "option-alpha": "You add {value} to every count; the lecture adds nothing.",
    "option-epsilon": "You add a fixed {value} to each variance; the lecture adds nothing.",
    "option-var-smoothing": (
        "You add {value} of the largest variance to each variance; the lecture adds nothing."
    ),
    "option-shrinkage": "You shrink the covariance by {value} towards a sphere.",
    "option-reg-param": "You shrink each covariance by {value} towards the identity.",
    "option-intercept/true": "You fit an intercept.",
    "option-intercept/false": (
        "You fit no intercept. That is right only if your caller adds a column of ones to X."
    ),
    "option-l2": "You add a penalty, l2/2 × ‖w‖² with l2 = {value}; the lectures have none.",
    "option-penalize-intercept/true": "Your penalty applies to the intercept too.",
    "option-loss/mean": "You take the mean of the rows' errors; the lecture takes their sum.",
    "option-loss/mean-of-both": "You divide the error and the penalty by the number of rows.",
    "option-class-weight/balanced": "You weight the rows so that the classes count equally.",
    "option-standardize/true": "You standardise the features before you fit.",
    "option-steps": (
        "Your answers are those of a correct gradient descent from 0: {value:#step} of size {step}."
    ),
    "option-k": "You let the {value} nearest rows vote.",
    "option-k/1": "You let only the nearest row vote.",
    "option-weights/distance": "A neighbour's vote counts 1 / its distance.",
    "option-metric/manhattan": (
        "Your distance is the sum of absolute differences, and not the Euclidean one."
    ),
    "option-units": (
        "Your answers depend on the units, as when a small constant guards a division or a "
        "logarithm. They are right once the features are {value:g} times as large."
    ),
    "option-precision/single": "Your results are in single precision, which has 7 digits.",
    "option-precision": (
        "Your answers are right to {value} digits and no further. Single precision does that, "
        "and so does a small constant that guards a division or a logarithm."
    ),
    # For an option that is set back to its default.
    **{
        f"option-{name}/other": "Your answers are those with {name} = {value}."
        for name in (
            *("pooling", "prior-alpha", "alpha", "epsilon", "var-smoothing", "shrinkage"),
            *("reg-param", "l2", "penalize-intercept", "loss", "class-weight", "standardize"),
            *("weights", "metric"),
        )
    },
    # --- Symptoms of a program's limits ---
    "option-classes": "You handle {value} classes only: with more, {symptom}.",
    "option-features": "You handle {value:#feature} only: with more, {symptom}.",
    "option-min-features": "You need at least two features: with one, {symptom}.",
    "option-integers/false": "Your features must be floats: with integers, {symptom}.",
    "symptom/error": "it {problem}",
    "symptom/fewer": "your answers are wrong, and with fewer, it {problem}",
    "symptom/nan": "your answers are NaN",
    "symptom/classes": "you never predict the further labels",
    "symptom/features": "the further features have no effect on your answers",
    # --- Verified faults ---
    "ignored-option": (
        "Your program runs with {name} = {declared}, but its answers are those of "
        "{name} = {actual}."
    ),
    "rescaled-features": (
        "You rescale the features, as min-max scaling does: your answers do not depend on their "
        "units, and are right with one feature. No option reproduces your scaling, so check again "
        "without it."
    ),
    "zero-distance": "You fail only on test points that equal a training row, at distance 0.",
    "constant-answer": "In each case, you give every test point the same answer.",
    "rounded": "Your output is rounded, and right as far as it goes. Give 17 significant digits.",
    "tails": "Your answers differ only where a probability is below 0.00001: is it clipped?",
    "opposite": (
        "With two classes, {share:.0%} of your labels away from the boundary are the opposite of "
        "the true ones. Look for a sign."
    ),
    "other-rows/last": "Your answers are those of a fit that leaves out the last training row.",
    "other-rows/first": "Your answers are those of a fit that leaves out the first training row.",
    "other-rows/repeated": "Your answers are those of a fit that drops repeated rows.",
    "other-rows/truncated": "Your answers are those of a fit that truncates features to integers.",
    "other-rows/binarized": "Your answers are those of a fit that treats every count above 0 as 1.",
    "other-rows/prefix": (
        "On {case}, your answers are those of a fit on the first {used} of {total} rows."
    ),
    "other-model": "Your answers are those of another model, {model}. {summary}",
    "other-objective/smoothing": (
        "On {case_count:#case}, your weights are the optimum for labels smoothed by "
        "{value:.3g}{unit}, and not for 0 and 1."
    ),
    "other-objective/negative-l2": (
        "On {case_count:#case}, your weights are the optimum with a penalty of the wrong sign: "
        "l2 = {value:.3g}{unit}."
    ),
    "other-objective/l1": (
        "On {case_count:#case}, your weights are the optimum with an L1 penalty of "
        "{value:.3g}{unit}. The lectures have none."
    ),
    "other-objective/least-squares": (
        "On {case_count:#case}, your weights are those of least squares, as when the gradient has "
        "wᵀx for σ(wᵀx)."
    ),
    # --- Terms of the log-odds ---
    "form/boundary": (
        "In this model the boundary between two classes is {form} in x. On {case_count:#case}, "
        "yours is not."
    ),
    "form/scores": (
        "In this model the scores are {form} in x. On {case_count:#case}, yours are not."
    ),
    "form/log-odds": (
        "In this model the log-odds are {form} in x. On {case_count:#case}, yours are not."
    ),
    "idle-term/last-feature": "Of two or more, the last feature has no effect on your answers.",
    "idle-term/first-feature": "Of two or more, the first feature has no effect on your answers.",
    "idle-term/quadratic": "Squares and products of features have no effect on your answers.",
    "idle-term/products": "The products of two features have no effect on your answers.",
    "idle-term/squares": "The squares of the features have no effect on your answers.",
    "factor/log-odds": "Your log-odds are the true ones times {factor}.",
    "factor/boundary": "Your boundary is the true one, with the labels on the wrong sides.",
    "factor/slopes": "The terms in x of your log-odds are multiplied by {factor}.",
    "varying-factor": (
        "The terms in x of your log-odds are off by one factor, which varies: {examples:and}. "
        "Look at the divisor."
    ),
    "terms": "Your quadratic terms are right and the linear ones are not.",
    "threshold": (
        "{lead}: you choose class 1 where the log-odds are above {threshold:.3g}. The probability "
        "is ½ where they are 0."
    ),
    "constant/missing": "{lead}, as if {part} were missing.",
    "constant/multiplied": "{lead}, as if {part} were multiplied by {factor}.",
    "some-constant": "{lead}. Look at {parts:or}.",
    "phrase/constant": "Only the constant term of your log-odds is wrong",
    "phrase/moved": "Your boundary is the true one, moved",
    "phrase/factor": "{value:.5g}",
    "phrase/hinted-factor": "{value:.5g} ({hint}?)",
    "phrase/factor-at": "{factor:.6g} at N = {row_count}",
    # --- Invariances ---
    "class-order/columns": (
        "Your columns are ordered {order}. Column k must belong to label k. " + _IN_THAT_ORDER
    ),
    "class-order/labels": (
        "Your classes are numbered {order}. Predict the labels that y has. " + _IN_THAT_ORDER
    ),
    "class-order/swapped": (
        "Your answers have the two classes the wrong way round. With them swapped, every ordinary "
        "case agrees."
    ),
    "order/first-appearance": "by first appearance in y",
    "order/reversed": "from the last class to the first",
    "order/text": "as text, with 10 before 2",
    "order/frequency": "by frequency",
    "random/unseeded": (
        "The same request twice gets other answers: your fit is random, or keeps some state."
    ),
    "random/seeded": "Your fit is random. It was seeded for this check.",
    "twin-one-query": "Your answer for a test point depends on the other queries in its batch.",
    "twin-second-fit": "A second fit of the same object differs from its first.",
    "twin-rows-reversed": "Your answers depend on the order of the training rows.",
    "twin-labels-renamed": "Your answers depend on which class has which label.",
    "nan": "Your answers to {case} hold NaN.",
    "sum": "Your probabilities do not sum to 1: one row gives {total:.6g}.",
    "inconsistent/logarithms": "Your log-probabilities are not the logs of your probabilities.",
    "inconsistent/labels": "Your predicted labels are not the largest of your {output}.",
    "pattern/unbalanced": (
        "Only cases whose classes differ in size fail: look at how they are weighted."
    ),
    "pattern/large": "Only cases with {size} or more {noun} fail; up to {max} pass.",
    "pattern/small": "Only cases whose number of {noun} is at most {size} fail.",
    "pattern/cases": "Only these fail: {cases:and}.",
    # --- Early stops ---
    "early-stop/newton": "Your answers are those of only {step_count:#Newton update}.",
    "early-stop/path": (
        "On the {sample_count} small cases tried, your weights are near the true path of descent, "
        "short of its end."
    ),
    "early-stop/gradient": "Your updates follow the true gradient, and stop before the optimum.",
    "early-stop/near": "Your fit ends close to the optimum, and not on it.",
    "early-stop/prolonged": "{lead} gets much closer to the optimum, typically within 2%.",
    "early-stop/options": "{lead} nears the optimum with the options below.",
    "settles-elsewhere/same": "{lead} gives the same answers: it converges to other weights.",
    "settles-elsewhere/diverges": "{lead} moves much further from the optimum.",
    "phrase/prolonged": "Run {factor} times as long on {sample_count:#small case}, your fit",
    "undecided": (
        "Your fit does not reach the optimum, and an early stop cannot be told from a bug. To "
        "settle it, run more iterations with a smaller step, or check the gradient with --formula."
    ),
    "loss-gap": (
        "On {case}, the loss gap (your loss less the minimum) is {gap:.2g}, and the gradient norm "
        "is {gradient_norm:.2g}."
    ),
    "long-step": (
        "You fail only where the features are large or the rows many. A fixed step does that when "
        "it is too large: to tell that from a bug, check again with a smaller one."
    ),
    "differs/case": "On {case}",
    "no-estimate": "No estimate exists: {reason}",
    # --- Tracing: the names of quantities, which other sentences nest ---
    "quantity/class-sums": "sums over each class",
    "quantity/covariances": "covariances",
    "quantity/covariances-unbiased": "covariances over Nₖ − 1",
    "quantity/densities": "densities",
    "quantity/distance-term": "squared distance",
    "quantity/distances": "distances",
    "quantity/exponentials": "exponentials",
    "quantity/gram": "XᵀX",
    "quantity/intercept": "intercept",
    "quantity/inverse": "inverse",
    "quantity/inverses": "inverses",
    "quantity/linear-term": "term xᵀΣ⁻¹μₖ",
    "quantity/log-determinant": "log-determinant",
    "quantity/log-normalizer": "log-determinant with ln 2π",
    "quantity/log-posteriors": "log-posteriors",
    "quantity/log-prior": "log-prior",
    "quantity/log-priors": "log-priors",
    "quantity/log-probabilities": "log-probabilities",
    "quantity/mean-term": "term μₖᵀΣ⁻¹μₖ",
    "quantity/means": "class means",
    "quantity/pooled-covariance": "pooled covariance",
    "quantity/pooled-covariance-unbiased": "pooled covariance over N − K",
    "quantity/pooled-variances": "pooled variances",
    "quantity/pooled-variances-unbiased": "pooled variances over N − K",
    "quantity/posteriors": "posteriors",
    "quantity/priors": "priors",
    "quantity/pseudo-inverse": "pseudo-inverse",
    "quantity/quadratic-term": "term xᵀΣ⁻¹x",
    "quantity/query-probabilities": "test probabilities",
    "quantity/query-scores": "test scores",
    "quantity/row-order": "order of the rows",
    "quantity/scatter": "sums of squares, not yet divided",
    "quantity/scores": "scores",
    "quantity/squared-distances": "squared distances",
    "quantity/standard-deviations": "standard deviations",
    "quantity/training-probabilities": "training probabilities",
    "quantity/training-scores": "training scores",
    "quantity/unnamed": "exponentials of a part of the scores",
    "quantity/variances": "variances",
    "quantity/variances-unbiased": "variances over Nₖ − 1",
    "quantity/weights": "weights",
    "quantity/word-counts": "counts, not yet divided",
    "quantity/word-probabilities": "word probabilities",
    "quantity/word-term": "words' term",
    # --- Tracing: known incorrect variants of a quantity ---
    "look-alike/class-complement": "{code} has the rows of all classes but one.",
    "look-alike/complement-prior": (
        "{code} is the share of the other classes' rows. The prior is Nₖ / N."
    ),
    "look-alike/corpus-counts": "{code} is the count of each word in all classes together.",
    "look-alike/corpus-divisor": (
        "{code} divides a word's count by the words of all classes. The lecture divides by the "
        "number of words in the class."
    ),
    "look-alike/covariance-divisor": (
        "{code} divides a class's sum of squares by N or N − 1, which counts all rows, and not by "
        "Nₖ."
    ),
    "look-alike/deviation-for-variance": (
        "{code} has a standard deviation where the formula has its square."
    ),
    "look-alike/elementwise-inverse": (
        "{code} is 1 over each entry of the covariance, which is not its inverse."
    ),
    "look-alike/farthest-first": "{code} has the rows farthest first.",
    "look-alike/farthest-rows": "{code} has the farthest rows.",
    "look-alike/inverted-prior": "{code} is N / Nₖ, the prior upside down. The prior is Nₖ / N.",
    "look-alike/manhattan": "{code} is the Manhattan distance, not the Euclidean.",
    "look-alike/mean-added": (
        "{code} is a row plus a class's mean, where the lecture subtracts the mean."
    ),
    "look-alike/mean-divisor": (
        "{code} is a class's sum over N, the number of all rows. Its mean divides by Nₖ."
    ),
    "look-alike/nearest-skipped": "{code} leaves out the nearest row.",
    "look-alike/negated-sigmoid": "{code} is σ(−a), the probability of class 0.",
    "look-alike/overall-centering": (
        "{code} is the rows less their overall mean. The lecture measures each row from the mean "
        "of its own class."
    ),
    "look-alike/overall-covariance": (
        "{code} is the spread of all rows about their overall mean. The lecture measures each row "
        "from the mean of its own class."
    ),
    "look-alike/overall-mean": (
        "{code} is the mean of all rows. The lecture takes a mean for each class."
    ),
    "look-alike/overall-sum": "{code} is the sum of all rows, not of one class.",
    "look-alike/query-added": "{code} is the sum of a row and the test point.",
    "look-alike/row-means": "{code} is the mean of each row, across its features: the wrong axis.",
    "look-alike/scalar-mean": (
        "{code} is one mean of all the features together. Each feature has its own."
    ),
    "look-alike/softmax-axis": (
        "{code} sums to 1 over the rows, and not over the classes: the wrong axis."
    ),
    "look-alike/squared-variance": "{code} squares a variance.",
    "look-alike/targets-added": (
        "{code} adds the targets to the probabilities. The gradient has their difference."
    ),
    "look-alike/term-doubled": "{code} is as in the lecture, except that the {term} counts twice.",
    "look-alike/term-halved": "{code} is as in the lecture, except that the {term} counts half.",
    "look-alike/term-negated": (
        "{code} is as in the lecture, except that the {term} has the wrong sign."
    ),
    "look-alike/uncentered": (
        "{code} multiplies the rows as they are. The lecture first subtracts their class's mean."
    ),
    "look-alike/unsquared-differences": (
        "{code} is the sum of the differences, not of their squares."
    ),
    "look-alike/unweighted-pooling": (
        "{code} is the plain average over the classes. Larger classes must count more."
    ),
    "look-alike/variance-for-deviation": "{code} has a variance where the formula has its root.",
    "look-alike/word-divisor": (
        "{code} is each class's share of a word. The lecture divides by the number of words in the "
        "class."
    ),
    # --- Tracing: leads that are not verified as bugs ---
    "misnamed": "A place to look: `{name}` gives the {quantity}. Its name suggests otherwise.",
    "odd-factor/missing": (
        "A place to look: this is the {quantity}, with no factor, and {consumer} then differs from "
        "the model."
    ),
    "odd-factor/present": (
        "A place to look: this is {factor:g} times the {quantity}, and {consumer} then differs "
        "from the model."
    ),
    "overwritten": (
        "A place to look: of the {stored_count} values that this puts in `{name}` on a small "
        "example, later lines were seen to read only {read_count}. Should they add up?"
    ),
    "short-loop": (
        "A place to look: on a small example, {code} has {count:#value}, not {expected_count}."
    ),
    "suspect-line/already-sorted": (
        "A place to look: on a small example, {code} gives 0, 1, 2, …, so its argument is sorted "
        "already. These are not the indices of the nearest training rows."
    ),
    "suspect-line/constant-index": (
        "A place to look: {code} has a fixed index, and most other entries were not seen in use."
    ),
    "suspect-line/constant-vote": (
        "A place to look: this sets an entry of `{name}` to 1, and no line was seen to add to it. "
        "Should it count?"
    ),
    "suspect-line/decision": (
        "A place to look: your {quantity} are right, but the answer is not the one that the model "
        "takes from them."
    ),
    "suspect-line/duplicate": (
        "A place to look: on a small example, `{first}` and `{second}` are the same."
    ),
    "suspect-line/excess-votes": (
        "A place to look: on a small example, {code} counts past k = {k}. Is the count reset for "
        "each test point?"
    ),
    "suspect-line/incomplete-score": (
        "A place to look: this is the last value that matches the model, and no value was seen to "
        "be a whole score."
    ),
    "suspect-line/logarithm-multiplied": (
        "A place to look: `{name}` is a logarithm, or a term of one, and {consumer} multiplies or "
        "divides with it."
    ),
    "suspect-line/look-alike": "A place to look: {bug}",
    "suspect-line/missing-bias": (
        "A place to look: {code} gives the products wᵀx, with no bias, and goes into {consumer}."
    ),
    "suspect-line/missing-quantity": (
        "A place to look: on a small example, {code} gives {actual}, which matches no quantity of "
        "the model. No value was seen to match the {quantity}, {expected}."
    ),
    "suspect-line/no-divergence": (
        "A place to look: no value was seen to differ from the model's, so check how the answer is "
        "chosen."
    ),
    "suspect-line/probability-added": (
        "A place to look: `{name}` is not a logarithm, and {consumer} adds it to one."
    ),
    "suspect-line/replaced": (
        "A place to look: `{name}` reaches the predictions, and was not seen to change step by "
        "step."
    ),
    "suspect-line/spread": "A place to look: this gives the {quantity}, and later {bug}",
    "suspect-line/squared-factor": (
        "A place to look: `{name}` is the square of a density's factor, and {consumer} uses it "
        "with no square root."
    ),
    "suspect-line/unequal-rates": (
        "A place to look: the weights and the bias move by different multiples of their gradients."
    ),
    "suspect-line/unmatched": (
        "A place to look: on a small example, {code} gives {actual}, which matches no quantity of "
        "the model."
    ),
    "suspect-line/update": (
        "A place to look: the update that this leads to does not follow the gradient of the error."
    ),
    "uphill/gradient": (
        "A place to look: {code} has the sign of ∇E, and with it the update goes up the gradient "
        "of the error."
    ),
    "uphill/negated-gradient": (
        "A place to look: {code} has the sign of −∇E, and with it the update goes up the gradient "
        "of the error."
    ),
    # --- Tracing: verified findings ---
    "bias-gradient": (
        "On a small example, the update of the weights uses their gradient, but what this gives "
        "the bias is not the bias's gradient. That is the sum of the residuals over the rows, "
        "with one sum for each bias."
    ),
    "crash/traced": "On a small example, the run stops here: {message}.",
    "look-alike/selection": "A place to look: with the rows that this selects or passes, {bug}",
    "misused-weights": (
        "Your updates follow the gradient, but your predictions are not those of your weights."
    ),
    "not-finite": "On a small example, {code} gives {actual}, with a NaN or an infinity.",
    "query-statistics": (
        "{code} standardises the test points with their own mean and spread, so each answer "
        "depends on the other test points. Use the statistics of the training rows."
    ),
    "right-so-far/descent": "Given your weights, your {quantities:and} are right.",
    "right-so-far/item": "{quantity} ({line:line})",
    "right-so-far/plural": "Your {quantities:and} are right.",
    "right-so-far/singular": "Your {quantities:and} is right.",
    "unstable-covariance": (
        "On a small example, {code} gives {expected}. With {offset:g} added to every feature, "
        "which changes no covariance, it gives {actual}. A one-pass formula loses its digits in "
        "this way: subtract the class's mean from each row before you multiply."
    ),
    "uphill/update": "This update goes up the gradient of the error, and it must go down.",
    "wrong-hessian": (
        "On a small example, the matrix of your Newton step is not the Hessian: it does not "
        "weight each row by p (1 − p), where p is the row's predicted probability."
    ),
    # --- The faulty line and the patch ---
    "edit-passes/replace": "With `{new}` in place of `{old}`, the ordinary cases pass.",
    "edit-passes/delete": "With `{old}` deleted, the ordinary cases pass.",
    "edit-passes/indent": "With `{old}` indented more, the ordinary cases pass.",
    "edit-passes/dedent": "With `{old}` indented less, the ordinary cases pass.",
    "crash-line": "On an ordinary case, your code stops at this line: {message}",
    "no-line": "The checker found no line to which it could trace the bug.",
    "no-patch/not-found": "No patch: the checker found no small edit that is a verified fix.",
    "no-patch/no-source": "No patch: there is no source to edit.",
    "no-patch/guessed-call": (
        "No patch: the checker had to guess how to call your code, and an edit might only "
        "compensate for a wrong guess."
    ),
    "no-patch/file-differs": (
        "No patch: the edited lines are not in the saved file as they were checked. "
        "Make the edit by hand."
    ),
}
