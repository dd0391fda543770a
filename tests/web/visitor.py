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
window.settle = () => new Promise((done) =>
  requestAnimationFrame(() => Shiny.shinyapp.makeRequest("explain", [{}], done, done)));
"""


class Visitor:
    def __init__(self, page, address):
        self.page, self.box = page, page.get_by_label("Your text")
        self.slots = page.locator(".suggestion:visible .word")
        page.add_init_script(_SLOW_NETWORK)
        page.goto(address)
        self.slots.first.wait_for()

    @property
    def text(self):
        return self.box.input_value()

    @property
    def words(self):
        return self.slots.all_text_contents()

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
