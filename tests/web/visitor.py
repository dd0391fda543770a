"""The app as a person at the keyboard works it."""

from playwright.sync_api import expect

expect.set_options(timeout=20_000)

# Lets a test hold back what the page sends, as a slow network would, and wait for all answers.
_SLOW_NETWORK = """
const send = WebSocket.prototype.send;
let held = null;
WebSocket.prototype.send = function (message) {
  window.socket = this;
  held ? held.push(() => send.call(this, message)) : send.call(this, message);
};
window.hold = () => (held = []);
window.release = () => { held.forEach((resume) => resume()); held = null; };
const roundTrip = () =>
  new Promise((done) => Shiny.shinyapp.makeRequest("explain", [{}], done, done));
// Twice, because an answer may change the text, which asks again.
window.settle = () => roundTrip().then(roundTrip);
window.shownWords = () =>
  [...document.querySelectorAll(".suggestion:not([hidden]) .word")].map((word) => word.textContent);
window.firstAnswer = async () => {
  const deadline = Date.now() + 60000;
  while (!document.querySelector("[data-answers]")) {
    if (Date.now() > deadline) throw new Error("The page shows no suggestions.");
    await new Promise(requestAnimationFrame);
  }
};
"""


class Visitor:
    def __init__(self, page, address):
        self.page = page
        page.add_init_script(_SLOW_NETWORK)
        page.goto(address)
        page.evaluate("firstAnswer()")

    @property
    def box(self):
        return self.page.get_by_label("Your text")

    @property
    def slots(self):
        return self.page.locator(".suggestion:visible .word")

    @property
    def text(self):
        return self.page.evaluate("document.getElementById('text').value")

    @property
    def words(self):
        return self.page.evaluate("shownWords()")

    def reconnect(self):
        """Lose the connection, and do not wait for Shiny's own time to try again."""
        self.page.evaluate("socket.close()")
        self.page.locator("#offline").wait_for()
        self.page.evaluate("Shiny.shinyapp.isConnected() || Shiny.shinyapp.reconnect()")
        self.page.locator("#offline").wait_for(state="hidden")
        self.settle()

    def settle(self):
        self.page.evaluate("settle()")

    def type(self, text):
        self.page.keyboard.type(text)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()
        self.settle()

    def call(self, name, message):
        """Call the session as the page's scripts do, and return its answer or its refusal."""
        script = """([name, message]) =>
            new Promise((done) => Shiny.shinyapp.makeRequest(name, [message], done, done))"""
        return self.page.evaluate(script, [name, message])
