"""Prints the expected values in fit.rs and verdict.rs. Needs statsmodels and scipy."""

import numpy as np
import statsmodels.api as sm
from scipy import optimize, stats

nile = sm.datasets.nile.load().data["volume"].to_numpy()
model = sm.tsa.UnobservedComponents(nile, "llevel", use_exact_diffuse=True)
best = optimize.minimize(lambda at: -model.loglike(np.exp(at)), [9, 7], method="Nelder-Mead", tol=1e-10)
print("r, q", np.exp(best.x))


def past_edge(at, index):
    def cost(other):
        return -model.loglike(np.exp([at, other] if index == 0 else [other, at]))

    return optimize.minimize_scalar(cost, bounds=(2, 12)).fun - best.fun - stats.chi2.ppf(0.95, 1) / 2


for index, at in enumerate(best.x):
    ends = [optimize.brentq(past_edge, at, at + reach, args=(index,)) for reach in (-3, 3)]
    print("interval of", "rq"[index], np.exp(ends))

result = model.filter([15099, 1469.1])
surprises = result.standardized_forecasts_error[0, 1:]
print("chi-square", (surprises**2).sum(), 2 * stats.chi2.sf((surprises**2).sum(), 99))
print(sm.stats.acorr_ljungbox(surprises, [9]))
print("Jarque-Bera, p, skewness, kurtosis", sm.stats.jarque_bera(surprises))
print("autocorrelation", sm.tsa.acf(surprises, nlags=2)[1:])
print("inside the band", (abs(surprises) < 1.96).sum(), "from 0 to 1/3", ((surprises >= 0) & (surprises < 1 / 3)).sum())
