"""Reads pages and sends their forms as a browser would, without the cost of one."""

from urllib.parse import urljoin

from bs4 import BeautifulSoup


class Pages:
    def __init__(self, client):
        self.client = client

    def open(self, path):
        return Page(self.client, self.client.get("/" + path.lstrip("/"), follow=True))


class Page:
    def __init__(self, client, reply):
        assert reply.status_code == 200
        self.client, self.html = client, BeautifulSoup(reply.text, "html.parser")
        self.path = reply.wsgi_request.get_full_path()
        self.text = " ".join(self.html.main.get_text().split())

    def click(self, label, within="main", **typed):
        """Follows the first link, or presses the first button, that says so."""
        found = self.html.select(f":is({within}) :is(a, button)")
        control = next(each for each in found if each.get_text().strip() == label)
        if control.name == "a":
            return Pages(self.client).open(urljoin(self.path, control["href"]))
        form = self.html.find(id=control["form"]) if control.has_attr("form") else control.find_parent("form")
        data = self._values(form) | (
            {control["name"]: control.get("value", "")} if control.has_attr("name") else {}
        )
        target = control.get("formaction") or form.get("action") or self.path
        sent = {name: value for name, value in (data | typed).items() if value is not None}
        return Page(self.client, self.client.post(target, sent, follow=True, headers={"Referer": self.path}))

    @staticmethod
    def _values(form):
        values = {}
        for field in form.select("input[name], select, textarea"):
            if field.name == "select":
                value = (field.select_one("[selected]") or field.option)["value"]
            elif field.get("type") in ("checkbox", "radio"):
                value = field.get("value", "on") if field.has_attr("checked") else None
            else:
                value = field.get("value", field.get_text())
            if value is not None:
                values.setdefault(field["name"], []).append(value)
        return values
