"""A window for `WebKitWebDriver`, whose own browser keeps no profile. The system's Python runs it."""

import sys

import gi

gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
from gi.repository import Gtk, WebKit2  # noqa: E402

# By this name, the pages and Pyodide take their ways for an iPhone. Pyodide then does without wasm-gc.
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko)"

profile, width, height = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
storage = WebKit2.WebsiteDataManager(base_data_directory=profile, base_cache_directory=f"{profile}/cache")
context = WebKit2.WebContext(website_data_manager=storage)
context.set_automation_allowed(True)
context.set_preferred_languages(["en"])
view = WebKit2.WebView(web_context=context, is_controlled_by_automation=True)
view.get_settings().set_user_agent(IPHONE)
window = Gtk.Window(default_width=width, default_height=height, child=view)


def begin(_, session):
    about = WebKit2.ApplicationInfo()
    about.set_name("window")
    about.set_version(WebKit2.get_major_version(), WebKit2.get_minor_version(), WebKit2.get_micro_version())
    session.set_application_info(about)
    session.connect("create-web-view", lambda _: view)


context.connect("automation-started", begin)
view.connect("close", Gtk.main_quit)
view.load_uri("about:blank")
window.show_all()
Gtk.main()
