// Keeps the open menu on the screen, wherever its button has moved to.

export function placeOpenMenu() {
  const menu = document.querySelector(".lab-fold[open] > .lab-menu");
  if (!menu) return;
  const right = menu.parentElement.getBoundingClientRect().left + menu.offsetWidth;
  // On the root, since new HTML replaces the menu's own attributes. Only one menu is open.
  const root = document.documentElement;
  root.style.setProperty("--lab-menu-shift", `${Math.min(0, root.clientWidth - 8 - right)}px`);
  root.style.setProperty("--lab-menu-height", `${menu.offsetHeight}px`);
}

addEventListener("resize", placeOpenMenu);
