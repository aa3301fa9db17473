// A stick and buttons for fingers. They send the keys and the mouse events that the game knows.

/** How far the stick must be pushed to walk and to run, as shares of its radius. */
const WALK = 0.3;
const RUN = 0.9;

/**
 * Calls back while one finger is down on an element, and with `null` once it has left.
 * @param {Element} element
 * @param {(event: PointerEvent | null) => void} onFinger
 */
function followFinger(element, onFinger) {
  /** @type {number | null} */
  let finger = null;
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
    element.addEventListener(type, (event) => {
      if (!(event instanceof PointerEvent)) return;
      // The canvas lets go of every key when it loses the focus.
      event.preventDefault();
      if (type === "pointerdown" && finger === null) {
        finger = event.pointerId;
        element.setPointerCapture(finger);
      }
      if (event.pointerId !== finger) return;
      finger = type === "pointerdown" || type === "pointermove" ? finger : null;
      onFinger(finger === null ? null : event);
    });
  }
}

/** @param {HTMLCanvasElement} canvas */
export function addTouchControls(canvas) {
  const [controls, surface, stick, knob] = ["touch", "surface", "stick", "knob"].map(
    (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
  );
  controls.hidden = !matchMedia("(pointer: coarse)").matches;
  addEventListener("pointerdown", (event) => {
    if (event.isTrusted) controls.hidden = event.pointerType === "mouse";
  });
  controls.addEventListener("contextmenu", (event) => event.preventDefault());
  controls.addEventListener("mousedown", (event) => event.preventDefault());

  /** @type {Set<string>} */
  const held = new Set();
  /** @type {(code: string, isDown: boolean) => void} */
  const hold = (code, isDown) => {
    if (held.has(code) !== isDown) {
      held[isDown ? "add" : "delete"](code);
      canvas.dispatchEvent(new KeyboardEvent(isDown ? "keydown" : "keyup", { code }));
    }
  };

  for (const button of controls.querySelectorAll("button")) {
    followFinger(button, (event) => hold(button.dataset.key ?? "", event !== null));
  }

  followFinger(stick, (event) => {
    const { left, top, width } = stick.getBoundingClientRect();
    const radius = width / 2;
    const x = event ? (event.clientX - left) / radius - 1 : 0;
    const y = event ? (event.clientY - top) / radius - 1 : 0;
    const reach = (0.6 * radius) / Math.max(1, Math.hypot(x, y));
    knob.style.translate = `${x * reach}px ${y * reach}px`;
    hold("KeyA", x < -WALK);
    hold("KeyD", x > WALK);
    hold("KeyW", y < -WALK);
    hold("KeyS", y > WALK);
    hold("ShiftLeft", Math.hypot(x, y) > RUN);
  });

  // Anywhere else a finger is the mouse, since the engine's sliders take no touches.
  /** @type {PointerEvent | null} */
  let last = null;
  followFinger(surface, (event) => {
    const { clientX, clientY } = event ?? last ?? {};
    /** @type {(type: string, button: number, buttons: number) => void} */
    const send = (type, button, buttons) => {
      // Without a view, Chromium misplaces the event on a dense screen.
      const init = { view: window, pointerType: "mouse", clientX, clientY, button, buttons };
      canvas.dispatchEvent(new PointerEvent(type, init));
    };
    if (!event) send("pointerup", 0, 0);
    else if (last) send("pointermove", -1, 1);
    else send("pointerdown", 0, 1);
    last = event;
  });
}
