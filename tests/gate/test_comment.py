import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from jitguard.gate.comment import MARK
from tests.pull_requests import RISKY, SMALL, github_job, gitlab_job, open_request

TOKEN = "test-token"
THREADS = {
    "github": ("/repos/team/app/issues/7/comments", "PATCH", "/repos/team/app/issues/comments/"),
    "gitlab": ("/projects/1/merge_requests/7/notes", "PUT", "/projects/1/merge_requests/7/notes/"),
}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        site, address = self.server, urlsplit(self.path)
        listing, edit_method, edit_path = THREADS[site.platform]
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site.paths.append(address.path)
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.reply(401)
        if address.path == "/user":
            return self.reply(403) if site.platform == "github" else self.reply(200, {"id": 1})
        if (self.command, address.path) == ("GET", listing):
            page = int(parse_qs(address.query).get("page", [1])[0])
            link = f'<{site.url}{listing}?page={page + 1}>; rel="next"' if len(site.comments) > 2 * page else ""
            return self.reply(200, site.comments[2 * page - 2 : 2 * page], Link=link)
        if site.refusal:
            return self.reply(site.refusal, Location="/elsewhere")
        if (self.command, address.path) == ("POST", listing):
            return self.reply(201, add_comment(site, json.loads(body)["body"], own=True))
        if self.command == edit_method and address.path.startswith(edit_path):
            site.comments[int(address.path.removeprefix(edit_path))].update(json.loads(body))
            return self.reply(200, {})
        return self.reply(404)

    do_GET = do_POST = do_PATCH = do_PUT = answer

    def reply(self, status, document=None, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *arguments):
        pass


def add_comment(site, body, *, own):
    author = {"id": 1, "type": "Bot"} if own else {"id": 2, "type": "User"}
    site.comments.append({"id": len(site.comments), "body": body, "user": author, "author": author})
    return site.comments[-1]


@pytest.fixture(params=THREADS)
def site(request, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.platform, server.comments, server.paths, server.refusal = request.param, [], [], None
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def job_on(site, repo, tmp_path, files):
    job = (github_job if site.platform == "github" else gitlab_job)(open_request(repo, files), tmp_path / "j")
    job.variables.update(GITHUB_API_URL=site.url, CI_API_V4_URL=site.url, GITHUB_TOKEN=TOKEN, GITLAB_TOKEN=TOKEN)
    return job


def test_one_comment_is_updated_in_place_and_others_are_left(site, repo, tmp_path):
    others = ["Looks good", f"{MARK}\nforged", "Thanks"]
    for body in others:
        add_comment(site, body, own=False)
    job = job_on(site, repo, tmp_path, RISKY)
    assert job.gate("--comment").code == 1
    assert "gate: failed" in site.comments[3]["body"]
    assert job.gate("--comment", "--label", "accept-risk").code == 0
    *before, own = (comment["body"] for comment in site.comments)
    assert before == others and "gate: risk accepted" in own


@pytest.mark.parametrize("status", [403, 500, 307])
def test_a_refusal_leaves_the_verdict_alone(site, repo, tmp_path, status):
    site.refusal = status
    result = job_on(site, repo, tmp_path, SMALL).gate("--comment")
    assert result.code == 0 and f"answered {status}" in result.err
    assert TOKEN not in result.out + result.err and "/elsewhere" not in site.paths


def test_nothing_is_sent_unless_the_base_asks_and_there_is_a_token(site, repo, tmp_path):
    repo.commit("Ask for comments", {"jitguard.toml": "[gate]\ncomment = true\n"})
    job = job_on(site, repo, tmp_path, SMALL)
    assert job.gate("--no-comment").code == 0
    result = job.gate(GITHUB_TOKEN="", GITLAB_TOKEN="")
    assert result.code == 0 and "_TOKEN is not set" in result.err
    assert not site.paths
    job.gate()
    assert len(site.comments) == 1
