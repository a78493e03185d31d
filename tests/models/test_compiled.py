import pytest
import sympy as sp

from mle_core.models.compiled import Compiled, X


def test_a_symbol_that_is_neither_x_nor_a_parameter_is_an_error():
    rate, misspelt = sp.symbols("rate rat", real=True)
    assert Compiled(rate * X, ["rate"]).value(2.0, 3.0) == [6.0]
    with pytest.raises(ValueError, match="'rat' is not one of x, rate"):
        Compiled(misspelt * X, ["rate"])
