import { load } from "./store.js";

const list = document.querySelector(".exercises");
for (const item of list.children) {
  const progress = load(`progress:${item.dataset.exercise}`);
  if (!progress) continue;
  const badge = item.lastElementChild, link = item.firstElementChild;
  badge.textContent = progress.solved ? list.dataset.solved : list.dataset.started;
  badge.className = progress.solved ? "badge correct" : "badge";
  const address = new URL(link.href);
  if (progress.variant) address.searchParams.set("variant", progress.variant);
  link.href = address;
}
