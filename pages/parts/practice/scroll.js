// Shows the top of the problem whenever its number changes.

export default function ({ data: number }) {
  const card = document.querySelector(".st-key-problem-card");
  if (!card || card.dataset.number === String(number)) return;
  card.dataset.number = number;
  const margin = parseFloat(getComputedStyle(card).scrollMarginTop);
  if (card.getBoundingClientRect().top < margin) card.scrollIntoView();
}
