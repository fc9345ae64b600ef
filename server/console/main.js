// The console. Each folder uses only those before it: lib, parts, the three views, frame.

import { showFrame } from "./frame/frame.js";
import { showSignIn } from "./frame/sign-in.js";
import { h } from "./lib/dom.js";
import { call, hasCode, hasKey, messageOf, setKey } from "./lib/rpc.js";
import { keepTimesCurrent } from "./lib/time.js";
import { blank, loading } from "./parts/states.js";

async function start() {
  // So that the button which led here cannot start a second console.
  document.body.replaceChildren(loading());
  try {
    showFrame(await call("DecisionService/DescribeCaller", {}));
  } catch (error) {
    if (hasCode(error, "unauthenticated")) {
      showSignIn(hasKey() ? "The server does not know this key." : "", start);
      setKey("");
      return;
    }
    const retry = h("button", { onclick: start }, "Try again");
    document.body.replaceChildren(blank("The console cannot start", messageOf(error), retry));
  }
}

keepTimesCurrent();
await start();
