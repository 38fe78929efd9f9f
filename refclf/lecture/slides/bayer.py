"""Justin Bayer, "Machine Learning I: Probabilistic Linear Classification"."""

from functools import partial

from ...formula import BAYER
from .slide import Slide

slide = partial(Slide, BAYER)

SLIDES = [
    slide(
        "Classification Problems",
        """The task is to give a vector of measurements one of K names: here, to tell a gesture from
        the electrical activity of two muscles. Names cannot be added or multiplied, so they must
        first become numbers.""",
        lesson="semg",
    ),
    slide(
        "1-of-K encoding",
        """Numbering the classes would pretend that they have an order. Give each an axis of its own
        instead, and no two are closer than any other two.""",
    ),
    slide(
        "Least squares for classification",
        """Once the labels are vectors, linear regression can be run on them as it stands. It has a
        closed form and gives K outputs, of which the largest names the class.""",
        models="least-squares",
    ),
    slide(
        "Least squares: Two classes",
        """On two tidy clouds it works. But the squared error wants every output to be exactly 0 or
        1, so a row far on its own side counts as a large mistake, and the boundary tilts to lessen
        it.""",
        words="outliers",
    ),
    slide(
        "Least squares: Three classes",
        """When three classes lie in a row, the middle one needs an output that is high in the
        centre and low at both ends. A linear output cannot do that, so it stays nearly flat and
        seldom wins.""",
        words="masking",
    ),
    slide(
        "What went wrong?",
        """Least squares is maximum likelihood for targets with Gaussian noise, and targets that are
        only ever 0 or 1 are nothing like that. Its outputs are no probabilities either: they can
        fall below 0 or rise above 1.""",
        uses="least-squares-intercept",
    ),
    slide(
        "Let's start over properly",
        """Begin from probability instead. Each row's joint probability has a factor for the label
        and one for x. If the weights play no part in p(x), only the first matters.""",
        uses="conditional-log-likelihood",
    ),
    slide(
        "Three Approaches to Classification",
        """A classifier can give a bare label, as least squares does. It can give each class's
        probability, as logistic regression does. Or it can model how each class produces its rows,
        and reach those probabilities by Bayes' rule, as LDA does.""",
        models="least-squares softmax lda",
        words="discriminant function",
    ),
    slide(
        "Probabilistic Generative Models",
        """Weigh how well each class explains x by how common the class is, and scale the results to
        sum to 1. Two things remain to be chosen: the priors and the densities.""",
        words="Bayes' theorem, posterior",
    ),
    slide(
        "Model for the class priors",
        """A prior is the chance of a class before x is seen. Either learn one number for each
        class, or declare them all equal.""",
        uses="class-priors",
        lesson="height-weight",
        words="prior, class imbalance",
    ),
    slide(
        "This will prove convenient later on",
        """Call the logarithm of each numerator a score. Bayes' rule is then the softmax of the
        scores, whatever the densities are, and no tiny density need ever be formed.""",
        uses="softmax",
        words="underflow",
    ),
    slide(
        "Class conditionals",
        """Let every class be a Gaussian with a centre of its own, and let all have the same shape.
        For two classes the posterior then comes out as a sigmoid of a linear score: the form that
        logistic regression assumes is here derived.""",
        models="lda",
        words="multivariate Gaussian, multivariate normal",
    ),
    slide(
        "K > 2 classes",
        """The part of the log joint that is quadratic in x is the same for every class, so the
        softmax ignores it. What is left is a linear score for each class, with weights from the
        means and Σ, and a bias that also holds the prior.""",
        models="lda",
    ),
    slide(
        "Getting the parameters right – maximum likelihood",
        """The priors appear in one factor of the likelihood and the Gaussians in another, so each
        can be fitted alone. The priors are the classes' shares, and the centres their means.""",
        uses="class-priors mean",
        words="MLE, maximum likelihood",
    ),
    slide(
        "Estimate Parameters of Gaussian Class Conditionals with Global Covariance",
        """Slide every class so that its mean lies at the origin. They now form a single cloud,
        whose covariance is the shared Σ. The covariance of the unmoved rows would be wrong, for it
        includes the distances between the classes.""",
        models="lda",
        words="shared covariance, tied covariance, common covariance, within-class scatter",
    ),
    slide(
        "Generative: Three classes",
        """LDA finds the middle class that least squares lost. Its own weakness is the single Σ,
        which cannot say that a wide class needs more room than a tight one.""",
        models="lda",
    ),
    slide(
        "LSQ, Generative",
        """Both models end in the same rule: the largest of K linear scores. All that sets them
        apart is how they come by the weights.""",
        uses="linear-scores decision-rule",
    ),
    slide(
        "Idea: The outputs of our generative model",
        """LDA ended in a softmax of linear scores. Keep that formula, forget the Gaussians that led
        to it, and let the weights be whatever fits the labels best.""",
        models="softmax",
    ),
    slide(
        "Likelihood of Logistic Regression",
        """Despite its name, this is a classifier. Its likelihood multiplies, over the rows, the
        probability that it gives to each row's true class.""",
    ),
    slide(
        "The learning problem",
        """In logarithms, each row contributes its true class's score, less the log-sum-exp of all
        its scores. The negative of the total is the cross-entropy. Unlike the count of mistakes it
        is smooth, so it has a gradient to follow.""",
    ),
    slide(
        "No closed-form",
        """Setting the gradient to 0 gives equations that no formula solves in general, so the
        minimum is found by iteration. The error is convex: wherever the iteration comes to rest is
        as good as any other place.""",
        uses="gradient-step",
        words="convex, convexity, identifiability",
    ),
    slide(
        "Gradient for logistic regression",
        """The gradient has the same shape as in linear regression: prediction less target, times
        the row. Here the prediction is a probability, so a row that is confidently right adds
        almost nothing.""",
        models="softmax",
    ),
    slide(
        "Logistic Regression: Three classes",
        """The softmax assumes nothing about the shapes of the classes. It only places boundaries,
        so neither a class in the middle nor a wide one misleads it.""",
        models="softmax",
        lesson="wide-class",
    ),
    slide(
        "Logistic Regression: points far away",
        """A row far on its own side already has a probability near 1, and so next to no pull on the
        weights. That is no shield against a far row with the wrong label, which pulls hard.""",
        uses="cross-entropy-gradient",
        lesson="outliers",
        words="outliers, robustness",
    ),
    slide(
        "LSQ, Generative, Logistic Regression",
        """Three sets of assumptions lead to one form of rule. They choose different weights, and
        the one whose assumptions suit the data chooses best.""",
        uses="decision-rule",
        models="least-squares lda softmax",
    ),
    slide(
        "Take away messages",
        """Least squares is quick and brittle. A generative model is the place to put what you know
        about the data. Logistic regression assumes the least, and is the safest first choice of the
        three.""",
        models="least-squares lda softmax",
    ),
    slide(
        "sEMG: Least Squares",
        """Back to the gestures. The strongest signals are far rows on their own side, and they drag
        the boundaries as outliers do.""",
        models="least-squares",
        lesson="semg",
    ),
    slide(
        "sEMG: Generative Model",
        """Rest is a tight cloud and effort a wide one. One Σ for all gives rest too much room.""",
        models="lda",
        lesson="semg",
    ),
    slide(
        "sEMG: Logistic Regression",
        """The weights are set by the rows near the boundaries, which are the ones that a classifier
        can get wrong.""",
        models="softmax",
    ),
    slide(
        "How Google uses Logistic Regression",
        """To rank mail by importance, learn from everyone and from the single user at once. Scores
        are linear, so the two sets of weights can simply be added.""",
        uses="logistic-posterior",
        words="priority inbox, online learning",
    ),
]
