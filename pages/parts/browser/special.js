// Special functions that JavaScript's Math lacks. The browser tests hold each against SciPy.

const HALF_LOG_TWO_PI = 0.5 * Math.log(2 * Math.PI);

export function gammaln(x) {
  if (x <= 0) {
    if (Number.isInteger(x)) return Infinity;
    return Math.log(Math.PI / Math.abs(Math.sin(Math.PI * x))) - gammaln(1 - x);
  }
  // Climb to where Stirling's series is good to double precision.
  let product = 1;
  for (; x < 15; x += 1) product *= x;
  const s = 1 / (x * x);
  const series = (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / x;
  return (x - 0.5) * Math.log(x) - x + HALF_LOG_TWO_PI + series - Math.log(product);
}

export function logNdtr(z) {
  if (z > 3) return Math.log1p(-Math.exp(logNdtr(-z)));
  const logDensity = -0.5 * z * z - HALF_LOG_TWO_PI;
  if (z < -3) {
    // Laplace's continued fraction for the Mills ratio.
    let fraction = -z;
    for (let k = 50; k > 0; k -= 1) fraction = -z + k / fraction;
    return logDensity - Math.log(fraction);
  }
  let sum = z;
  for (let k = 3, term = z; Math.abs(term) > 1e-17; k += 2) sum += term *= (z * z) / k;
  return Math.log(0.5 + sum * Math.exp(logDensity));
}
