from tests.support.lessons import cards, open_lesson, run, words


def test_opens_on_the_eight_days():
    app = open_lesson("bus")
    assert "θ₁ = 5:14 PM, θ₂ = 5:29 PM" in cards(app)["Estimate"]
    assert "5:21:30 PM" in words(app)


def test_nonsense_is_named_and_kept():
    app = run(open_lesson("bus").text_input("times").set_value("5:15 PM, soon"))
    assert "soon" in app.error[0].value
    assert app.text_input("times").value == "5:15 PM, soon"
