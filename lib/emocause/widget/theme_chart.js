// The HTML is the report's own, in which a user's text is already escaped.

function render({ model, el }) {
  const draw = () => (el.innerHTML = model.get("value"));
  model.on("change:value", draw);
  draw();
  el.onclick = ({ target }) => {
    const bar = target.closest("[data-show]");
    if (bar) model.send({ ...bar.dataset });
  };
}

export default { render };
