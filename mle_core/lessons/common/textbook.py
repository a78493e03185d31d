"""The source of the worked examples."""

CREDIT = "Saurav De, *Likelihood Equation of MLE*, Presidency University"
#: Its bus's arrivals, in minutes past five.
BUS_MINUTES = (15, 21, 14, 23, 29, 17, 15, 18)
