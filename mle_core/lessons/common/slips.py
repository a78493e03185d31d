"""The slips that turn up in more than one kind of problem."""

from mle_core.practice.problem import Slip


def divisor(answer: float | str) -> Slip:
    return Slip(
        "Dividing by n − 1",
        answer,
        "The likelihood is highest with the divisor $n$. An MLE need not be unbiased.",
    )


def variance_for_deviation(answer: float) -> Slip:
    return Slip(
        "Variance for standard deviation", answer, "That is the variance. Take its square root."
    )


def deviation_for_variance(answer: float | str) -> Slip:
    return Slip(
        "Standard deviation for variance", answer, "That is the square root of the variance."
    )


def rate_for_mean(answer: float | str) -> Slip:
    return Slip("Rate for mean", answer, "That is the rate, which is one over the mean lifetime.")


def base_ten(answer: float) -> Slip:
    return Slip("Logarithms to base 10", answer, "Use natural logarithms: the ln key, not log.")


def lost_minus(answer: float | str, why: str) -> Slip:
    return Slip("A lost minus sign", answer, why)


def edge_for_estimate(answer: float, why: str) -> Slip:
    return Slip("A limit taken for an estimate", answer, why)
