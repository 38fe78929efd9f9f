"""Ameet Talwalkar, "Gaussian and Linear Discriminant Analysis; Multiclass Classification"."""

from functools import partial

from ...formula import TALWALKAR
from .slide import Slide

slide = partial(Slide, TALWALKAR)

SLIDES = [
    slide(
        "Logistic classification",
        """A row x has D features and a label y, which is 0 or 1. The model weighs the features into
        one score, and squashes the score into the probability of class 1. It says nothing of how
        the rows themselves are distributed.""",
        models="logistic",
        words="binary classification",
    ),
    slide(
        "Why the sigmoid function?",
        """A score can be any number, and a probability cannot. The sigmoid fits the whole line
        between 0 and 1 without changing the order, so a higher score always speaks more for class
        1. Its slope comes from its own value, which keeps the gradient simple.""",
    ),
    slide(
        "Linear or nonlinear?",
        """A classifier is called linear for the shape of its boundary. The probability is a curved
        function of x, yet it equals ½ exactly where the score is 0, and that is a plane. The
        weights turn the plane, and the offset b shifts it.""",
        uses="linear-score",
        words="hyperplane, linear classifier",
    ),
    slide(
        "Likelihood function",
        """Ask how much probability the model gives to the label that was really seen. A power of 0
        switches a factor off, so one product covers both labels with no case distinction.""",
    ),
    slide(
        "Maximum likelihood estimation",
        """The best weights are those that make the training labels likeliest. A logarithm turns the
        product over rows into a sum, and a minus sign turns the sum into an error to minimise: the
        cross-entropy, or log loss. A confident mistake costs the most.""",
        words="MLE, maximum likelihood",
    ),
    slide(
        "Numerical optimization",
        """The gradient points uphill, so take a short step the other way, and repeat. Each row
        pulls on the weights in proportion to how wrong its probability is. The gradient is a sum,
        so more rows or larger features need a smaller step size η, the learning rate. From here on,
        x has a constant feature whose weight is b.""",
        lesson="newton",
        words="gradient descent, stochastic gradient descent, SGD, learning rate, step size, eta, "
        "numerical optimisation",
    ),
    slide(
        "Intuition for Newton's method",
        """The error has no formula for its lowest point, but a quadratic does. So fit a quadratic
        to the error where you stand, jump to its bottom, and fit again.""",
        words="Newton, Newton's method, Newton-Raphson, Taylor expansion",
    ),
    slide(
        "Update Rules",
        """Both methods move against the gradient. Descent scales it by one number, η. Newton's
        method divides it by the curvature H, and so strides along flat directions and treads
        lightly across steep ones.""",
        uses="gradient-step",
        models="logistic",
        words="Newton, Newton's method, Newton-Raphson, IRLS",
    ),
    slide(
        "Contrast gradient descent and Newton's method",
        """An update of descent is cheap, about N × D operations, but it needs a good η and many
        updates. Newton's method pays N × D² + D³ for each and needs few. Its speed is local: far
        from the minimum a full step can overshoot, and H must have an inverse.""",
        words="convergence, divergence",
    ),
    slide(
        "Naive Bayes and logistic regression: two different modelling paradigms",
        """To filter spam you can learn where the line between the two kinds of mail runs, which is
        discriminative. Or you can learn what each kind looks like and how common it is, and ask
        which explains a new mail better. That is generative.""",
        models="logistic multinomial-nb",
        lesson="spam",
    ),
    slide(
        "Generative vs Discriminative",
        """The two families maximise different things. One is scored on the labels alone, given the
        rows. The other must account for the rows as well, so it needs a model of p(x | y) and of
        p(y).""",
        uses="joint-log-likelihood",
    ),
    slide(
        "Determining sex based on measurements",
        """The running example: two classes that overlap, measured by height and weight. No rule can
        get every person right, so the aim is a good probability.""",
    ),
    slide(
        "Generative approach",
        """Treat each class as a population of its own, and describe it with a bell curve. To
        classify someone, ask which population more readily produces such a person.""",
        models="qda",
        lesson="height-weight",
    ),
    slide(
        "Model of the joint distribution (1D)",
        """Imagine each row made in two moves: draw a class by its prior, then draw x from that
        class's Gaussian. The joint density is the product of the two.""",
        words="normal distribution, Gaussian",
    ),
    slide(
        "Parameter estimation",
        """The log-likelihood falls apart into a sum for each class, so each class is fitted from
        its own rows. With several features, a variance becomes a covariance matrix. Naive Bayes
        keeps only its diagonal.""",
        models="qda gnb",
    ),
    slide(
        "Decision boundary",
        """Choose the class with the larger joint density, which makes the fewest errors if the
        model is true. In logarithms each side is a parabola in x. So is their difference, which
        may cross 0 twice, once or never.""",
        lesson="height-weight",
        words="threshold, Bayes optimal",
    ),
    slide(
        "Example of nonlinear decision boundary",
        """With two features and a covariance for each class, the boundary is a curve. It tends to
        wrap round the tighter class, since the wider one wins far away.""",
        models="qda",
    ),
    slide(
        "A special case: what if we assume the two Gaussians have the same variance?",
        """Parabolas of equal width differ by a straight line: the terms in x² cancel. That gives a
        simpler rule with less to estimate, at the price of an assumption that real classes often
        break.""",
        uses="boundary-1d",
        models="lda",
        words="equal variance, shared variance",
    ),
    slide(
        "Mini-summary",
        """Two choices make four Gaussian classifiers. The covariance is full or diagonal, and each
        class has its own or all share one. Only the second choice decides whether the boundary is
        straight.""",
        models="qda lda gnb",
    ),
    slide(
        "So what is the discriminative counterpart?",
        """If only the boundary matters, skip the Gaussians and put its quadratic straight into a
        sigmoid. This is logistic regression again, on x and its squares.""",
        models="quadratic-logistic",
    ),
    slide(
        "Does this change how we estimate the parameters?",
        """There is less to estimate, since many pairs of Gaussians give one and the same boundary.
        But the work is harder: the conditional likelihood has no closed form for its maximum, and
        must be climbed step by step.""",
        uses="cross-entropy",
    ),
    slide(
        "How easy for our Gaussian discriminant analysis?",
        """The generative fit needs no iteration. Count each class, average its rows, and average
        their squared deviations. The divisor is Nₖ, where a statistics course would use Nₖ − 1.""",
        models="qda gnb",
    ),
    slide(
        "Generative versus discriminative: which one to use?",
        """An assumption that is true stands in for data, and one that is false is an error that no
        amount of data removes. The generative model assumes more, so it gains more when right and
        loses more when wrong.""",
        words="learning curve, sample size",
    ),
    slide(
        "Setup",
        """Now there are K classes. Nearest neighbours and the generative models take any K as they
        are. Logistic regression has a single output, and needs a new idea.""",
        models="knn",
        words="multiclass classification",
    ),
    slide(
        "Logistic regression for predicting multiple classes? Easy",
        """Ask K questions of yes or no, each setting one class against all the others. The K
        classifiers are trained apart, so nothing makes exactly one of them say yes.""",
        models="ovr",
    ),
    slide(
        "Yet, another easy approach",
        """Hold a tournament. Every pair of classes gets a classifier, trained on those two classes'
        rows alone, and a new row goes to the class that wins the most duels.""",
        models="ovo",
    ),
    slide(
        "Contrast these two approaches",
        """One method trains few classifiers on all the rows, and the other many classifiers on few
        rows. Both leave places where the answers conflict, and where some further rule has to
        decide.""",
    ),
    slide(
        "Multinomial logistic regression",
        """Naive Bayes on word counts hints at a better way. In logarithms it gives each class one
        linear score, and the highest wins. Keep that form, and learn the weights directly.""",
        models="multinomial-nb",
    ),
    slide(
        "First try",
        """A sigmoid on each score gives K numbers between 0 and 1, but none knows of the others.
        Together they may claim more than all the probability, or less.""",
    ),
    slide(
        "Definition of multinomial logistic regression",
        """Make every score positive with an exponential, then divide by the total. Now the classes
        compete for one unit of probability. The divisor is the same for all, so the highest score
        still wins.""",
        models="softmax",
    ),
    slide(
        "How does the softmax function behave?",
        """Only the gaps between scores count, and each unit of lead multiplies the odds by e. Close
        scores share the probability, and a clear leader takes almost all of it.""",
        uses="softmax",
        words="overflow, temperature",
    ),
    slide(
        "Sanity check",
        """With two classes there is only one gap between scores, so one weight vector is enough,
        and the softmax turns back into the sigmoid.""",
    ),
    slide(
        "Parameter estimation",
        """Write each label as a vector with a single 1. Multiplying by it picks out the true
        class's log-probability, so the likelihood becomes one plain sum over rows and classes.""",
        uses="one-of-k conditional-log-likelihood",
        again=True,
    ),
    slide(
        "Cross-entropy error function",
        """The error for K classes is again minus the log-likelihood. It is convex, so a descent
        cannot be trapped in a false minimum, and the methods for two classes carry over. Below, in
        Bayer's symbols, z is the label and y the predicted probability.""",
        uses="softmax-cross-entropy",
        models="softmax",
        words="convex, convexity, local minimum, separable",
    ),
]
