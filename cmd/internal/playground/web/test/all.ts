// The tests run in one process, so that each browser starts once.

import "./page.test";
import "./termination.test";
import "./work.test";
import "./panels.test";
import "./saved.test";
import "./keyboard.test";
import "./compare.test";
