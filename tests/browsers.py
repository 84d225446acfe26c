"""Drives lumad-web's page in Chromium as a person would: by the words on its controls."""
import io
import json
import shutil
import time

from PIL import Image
from selenium import webdriver
from selenium.common.exceptions import (ElementClickInterceptedException,
                                        ElementNotInteractableException,
                                        StaleElementReferenceException)
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.select import Select

from signs import PATIENCE

PHONE, DESKTOP = (390, 844), (1280, 800)
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         "--disable-dev-shm-usage", "--hide-scrollbars",
         # Containers and CI runners rarely allow the namespaces that its sandbox needs.
         "--no-sandbox",
         # The page has to work with no internet.
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

# The topmost dialog, or else the page: what a person can reach.
REACH = "const reach = [...document.querySelectorAll('dialog[open]')].at(-1) ?? document.body;"
FIND = REACH + """
const [wanted] = arguments;
const names = (control) => [
  control.ariaLabel,
  document.getElementById(control.getAttribute("aria-labelledby")?.split(" ")[0])?.innerText,
  ...[...control.labels ?? [], control]
    .flatMap((part) => [part.innerText, part.querySelector("strong")?.innerText]),
];
return [...reach.querySelectorAll("a, button, input, select, textarea, summary")]
  .filter((control) => control.checkVisibility() && control.ariaBusy !== "true")
  .find((control) => names(control).some((name) => name?.trim() === wanted));
"""
MISFITS = REACH + """
const size = (control) => (control.closest("label") ?? control).getBoundingClientRect();
return [
  ...[...reach.querySelectorAll("a, button, input, select, textarea")]
    .filter((control) => control.checkVisibility())
    .filter((control) => size(control).width < 32 || size(control).height < 32)
    .map((control) => `too small: ${control.outerHTML}`),
  ...[document.documentElement, ...document.querySelectorAll(".dialog-body")]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => `too wide: ${box.tagName}`),
];
"""
NAMED_ROLES = {"button", "link", "textbox", "searchbox", "spinbutton", "combobox", "checkbox",
               "radio", "switch", "slider", "dialog", "image"}


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        for flag in FLAGS:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        options.set_capability("unhandledPromptBehavior", "accept")
        service = Service(shutil.which("chromedriver"))
        self.driver = webdriver.Chrome(service=service, options=options)
        self.cdp("Network.enable")
        self.cdp("Emulation.setLocaleOverride", locale="en-GB")
        self.cdp("Emulation.setFocusEmulationEnabled", enabled=True)

    def cdp(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def run(self, script, *args):
        return self.driver.execute_script(script, *args)

    def emulate(self, size, dark=False, motion=False, scale=1):
        self.cdp("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1],
                 deviceScaleFactor=scale, mobile=size[0] < 600)
        self.cdp("Emulation.setTouchEmulationEnabled", enabled=size[0] < 600)
        self.cdp("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"},
            {"name": "prefers-reduced-motion", "value": "no-preference" if motion else "reduce"}])

    def open(self, web, address="", signed_in=True):
        """Loads the page afresh. `address` is what follows the #."""
        self.leave()
        self.cdp("Network.clearBrowserCookies")
        if signed_in:
            name, _, value = web.login().partition("=")
            self.cdp("Network.setCookie", name=name, value=value, url=web.url)
        self.driver.get(f"{web.url.rstrip('/')}/#{address}")

    def leave(self):
        self.driver.get("about:blank")

    def go(self, address):
        self.run("location.hash = arguments[0]", address)

    def until(self, condition, what):
        end = time.monotonic() + PATIENCE
        while True:
            try:
                if value := condition():
                    return value
            except (StaleElementReferenceException, ElementClickInterceptedException,
                    ElementNotInteractableException):
                pass  # The page was being drawn again.
            assert time.monotonic() < end, f"no {what} in:\n{self.text}\n{self.errors()}"
            time.sleep(0.05)

    @property
    def text(self):
        return self.run(REACH + "return reach.innerText")

    def see(self, text):
        self.until(lambda: text in self.text, repr(text))

    def see_gone(self, text):
        self.until(lambda: text not in self.text, f"end of {text!r}")

    def find(self, name):
        """The control that a screen reader would call that, once there is one."""
        return self.until(lambda: self.run(FIND, name), f"control called {name!r}")

    def press(self, name):
        def click():
            control = self.find(name)
            self.run("arguments[0].scrollIntoView({block: 'center'})", control)
            control.click()
            return True
        self.until(click, f"click on {name!r}")

    def finish(self, name):
        """Presses a button that closes its dialog."""
        self.find(name)
        dialog = self.run(REACH + "return reach")
        self.press(name)
        self.until(lambda: self.run(REACH + "return reach") != dialog, "end of the dialog")

    def type(self, name, text):
        box = self.find(name)
        box.clear()
        box.send_keys(text)

    def put(self, name, value):
        """For sliders, dates and times, whose own controls differ from one system to the next."""
        self.run("""arguments[0].value = arguments[1];
            for (const type of ["input", "change"])
              arguments[0].dispatchEvent(new Event(type, {bubbles: true}))""",
                 self.find(name), value)

    def choose(self, name, option):
        Select(self.find(name)).select_by_visible_text(option)

    def chosen(self, name):
        return self.run("return arguments[0].selectedOptions[0]?.text", self.find(name))

    def pick_files(self, name, *paths):
        """As if chosen in the picker that this button opens."""
        picker = self.run("return arguments[0].nextElementSibling", self.find(name))
        picker.send_keys("\n".join(map(str, paths)))

    def keys(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    @property
    def focused(self):
        return self.driver.switch_to.active_element.accessible_name

    def texts(self, selector):
        return self.run("""return [...document.querySelectorAll(arguments[0])]
            .map((found) => found.textContent)""", selector)

    def color(self, selector, x=0.5, y=0.5):
        """A pixel of a picture on the page, or None until that has loaded."""
        return self.run("""const picture = document.querySelector(arguments[0]);
            if (!picture?.complete || !picture.naturalWidth) return null;
            const canvas = new OffscreenCanvas(1, 1).getContext("2d");
            canvas.drawImage(picture, -Math.floor(picture.naturalWidth * arguments[1]),
                -Math.floor(picture.naturalHeight * arguments[2]));
            return [...canvas.getImageData(0, 0, 1, 1).data].slice(0, 3)""", selector, x, y)

    def see_color(self, selector, color, *place):
        def close():
            found = self.color(selector, *place)
            return found and max(abs(a - b) for a, b in zip(found, color)) < 12
        self.until(close, f"{color} in {selector}")

    def fetched(self):
        """Each request since the page was loaded, with `name` (its URL) and its sizes."""
        return json.loads(self.run("""return JSON.stringify(
            ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type)))"""))

    def faults(self):
        """Controls that have no name or are too small to tap, and a page wider than the screen."""
        nodes = self.cdp("Accessibility.getFullAXTree")["nodes"]
        roles = [node["role"]["value"] for node in nodes
                 if not node["ignored"] and not node.get("name", {}).get("value")]
        return [f"an unnamed {role}" for role in roles if role in NAMED_ROLES] + self.run(MISFITS)

    def errors(self):
        """Exceptions and breaches of the content security policy since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["source"] != "network"]

    def screenshot(self):
        return Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")

    def quit(self):
        self.driver.quit()
