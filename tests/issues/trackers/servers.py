"""Trackers on loopback that page, authenticate and fail as the real ones are documented to."""

import json
import re
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.repos import DAY, START

TOKEN = "s3cret-token"
PAGE = 2
"""Every server caps its pages at this size, whatever was asked for."""
MERGE = "a" * 40


class Request(NamedTuple):
    path: str
    query: dict
    headers: dict
    body: object


class Answer(NamedTuple):
    document: object
    status: int = 200
    headers: tuple = ()


def iso(seconds):
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


class Server:
    """`faults` maps a request's number, from 1, to its answer; None drops the connection and "stall" hangs."""

    def __init__(self, api):
        self.api = api
        self.requests, self.faults = [], {}
        self.issues = [
            {"n": n, "bug": n != 2, "title": f"Problem {n}", "created": START + n * DAY, "updated": START + 9 * DAY}
            for n in range(1, 6)
        ]
        self._stopping = threading.Event()
        handler = type("Handler", (BaseHTTPRequestHandler,), {"log_message": lambda *_: None})
        handler.do_GET = handler.do_POST = lambda request: self._serve(request)
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.005,)).start()

    def stop(self):
        self._stopping.set()
        self._http.shutdown()
        self._http.server_close()

    def changed_since(self, text):
        return [issue for issue in self.issues if not text or iso(issue["updated"]) >= text]

    def _serve(self, handler):
        url, content = urlsplit(handler.path), handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        request = Request(url.path, dict(parse_qsl(url.query)), dict(handler.headers), content and json.loads(content))
        self.requests.append(request)
        answer = self.faults[len(self.requests)] if len(self.requests) in self.faults else self.api(self, request)
        if answer == "stall":
            self._stopping.wait(5)
        elif answer:
            body = answer.document if isinstance(answer.document, bytes) else json.dumps(answer.document).encode()
            handler.send_response(answer.status)
            for name, value in (*answer.headers, ("Content-Length", len(body))):
                handler.send_header(name, value)
            handler.end_headers()
            handler.wfile.write(body)


def _thread(comments, start):
    return {"total": len(comments), "comments": [{"body": body} for body in comments[start : start + PAGE]]}


def _jira(server, request, description, page):
    is_bad = request.headers.get("Authorization", f"Bearer {TOKEN}") != f"Bearer {TOKEN}"
    if request.path.endswith("/myself"):
        return Answer({}, 401 if is_bad else 200)
    if is_bad:
        return Answer(page([]), headers=[("X-Seraph-LoginReason", "AUTHENTICATED_FAILED")])
    if thread := re.search(r"/issue/AMQ-(\d+)/comment$", request.path):
        return Answer(_thread(server.issues[int(thread[1]) - 1]["comments"], int(request.query["startAt"])))
    if 'project = "AMQ"' not in request.query["jql"]:
        return Answer({"errorMessages": ["The value does not exist for the field 'project'."]}, 400)
    since = re.search(r"updated >= (\d+)000", request.query["jql"])
    records = [
        {
            "key": f"AMQ-{issue['n']}",
            "fields": {
                "issuetype": {"name": "Bug" if issue["bug"] else "Improvement"},
                "resolution": {"name": "Fixed"},
                "created": iso(issue["created"]).replace("Z", ".887+0000"),
                "resolutiondate": iso(issue["updated"]),
                "summary": issue["title"],
                "description": description,
                "comment": _thread(issue.get("comments", [description]), 0),
            },
        }
        for issue in server.changed_since(since and iso(int(since[1])))
    ]
    return Answer(page(records))


def jira_data_center(server, request):
    if not request.path.startswith("/jira/rest/api/2/"):
        return Answer(b"<html>Not found</html>", 404)
    start = int(request.query.get("startAt", 0))
    return _jira(
        server, request, "It hangs", lambda found: {"total": len(found), "issues": found[start : start + PAGE]}
    )


def jira_cloud(server, request):
    if request.path == "/rest/api/2/search":
        return Answer({"errorMessages": ["The requested API has been removed."]}, 410)
    end = int(request.query.get("nextPageToken", "t0")[1:]) + PAGE

    def page(found):
        more = {"nextPageToken": f"t{end}"} if end < len(found) else {}
        return {"issues": found[end - PAGE : end], "isLast": not more, **more}

    text = {"type": "doc", "content": [{"type": "paragraph", "content": [{"type": "text", "text": "It hangs"}]}]}
    return _jira(server, request, text, page)


def _linked_page(server, request, records, parameter):
    number = int(request.query.get(parameter, 1))
    following = f"{server.url}{request.path}?{urlencode(request.query | {parameter: number + 1})}"
    headers = [("Link", f'<{following}>; rel="next"')] if number * PAGE < len(records) else []
    return Answer(records[(number - 1) * PAGE : number * PAGE], headers=headers)


def github(server, request):
    if request.headers.get("Authorization", f"Bearer {TOKEN}") != f"Bearer {TOKEN}":
        return Answer({"message": "Bad credentials"}, 401)
    if request.path == "/api/graphql":
        nodes = [
            {
                "number": int(name),
                "closedByPullRequestsReferences": {"nodes": [{"mergeCommit": {"oid": MERGE}}] * (name == "3")},
            }
            for name in request.body["variables"]["ids"]
        ]
        return Answer({"data": {"nodes": nodes}}) if "Authorization" in request.headers else Answer({}, 401)
    if request.path != "/api/v3/repos/owner/name/issues" or "page" in request.query:
        return Answer({"message": "Not Found"}, 404)
    records = [
        {
            "number": issue["n"],
            "node_id": str(issue["n"]),
            "title": issue["title"],
            "state": "closed",
            "state_reason": None,
            "type": {"name": "Bug"} if issue["n"] == 1 else None,
            "labels": [] if issue["n"] == 1 else [{"name": "kind/bug" if issue["bug"] else "enhancement"}],
            "created_at": iso(issue["created"]),
            "closed_at": iso(issue["updated"]),
        }
        for issue in server.changed_since(request.query.get("since"))
        if request.query.get("state") == "all"
    ]
    pull = {"number": 90, "body": "Fixes #4", "created_at": iso(START), "pull_request": {"merged_at": iso(START)}}
    return _linked_page(server, request, records if "since" in request.query else [*records, pull], "after")


def gitlab(server, request):
    if request.headers.get("PRIVATE-TOKEN", TOKEN) != TOKEN:
        return Answer({"message": "401 Unauthorized"}, 401)
    if request.path == "/api/v4/projects/group%2Fname/merge_requests":
        return Answer([{"iid": 7, "description": "Closes #3", "created_at": iso(START), "merge_commit_sha": MERGE}])
    if not request.path.startswith("/api/v4/projects/group%2Fname/issues"):
        return Answer({"message": "404 Project Not Found"}, 404)
    if request.path.endswith("/closed_by"):
        return Answer(
            [{"iid": 7, "state": "merged", "merge_commit_sha": MERGE}, {"iid": 8, "state": "closed", "sha": "b"}]
        )
    records = [
        {
            "id": 1000 + issue["n"],
            "iid": issue["n"],
            "title": issue["title"],
            "type": "ISSUE",
            "state": "closed",
            "labels": ["type::bug" if issue["bug"] else "type::feature"],
            "merge_requests_count": int(issue["n"] == 3),
            "created_at": iso(issue["created"]),
            "updated_at": iso(issue["updated"]),
            "closed_at": None,
        }
        for issue in server.changed_since(request.query.get("updated_after"))
        if iso(issue["created"]) >= request.query.get("created_after", "")
    ]
    return _linked_page(server, request, records, "page")


def bugzilla(server, request):
    if request.path == "/rest/version":
        return Answer({"version": "5.0.6"})
    if request.path != "/rest/bug":
        return Answer({"error": True, "code": 32614, "message": "A REST API resource was not found."}, 404)
    if (key := request.query.get("api_key", TOKEN)) != TOKEN:
        return Answer({"error": True, "code": 306, "message": f"The API key {key} is invalid."}, 400)
    records = [
        {
            "id": issue["n"],
            "summary": issue["title"],
            "severity": "normal" if issue["bug"] else "enhancement",
            "status": "RESOLVED",
            "resolution": "FIXED",
            "regressed_by": [2] * (issue["n"] == 3 and "regressed_by" in request.query["include_fields"]),
            "creation_time": iso(issue["created"]),
            "last_change_time": iso(issue["updated"]),
        }
        for issue in server.changed_since(request.query.get("last_change_time"))
        if request.query["product"] == "Core Tools"
    ]
    return Answer({"bugs": records[int(request.query["offset"]) :][:PAGE]})


ADDRESSES = {
    jira_data_center: "{}/jira/browse/AMQ",
    jira_cloud: "{}/jira/software/c/projects/AMQ/boards/1",
    github: "github:{}/owner/name",
    gitlab: "gitlab:{}/group/name/-/issues",
    bugzilla: "{}/buglist.cgi?product=Core%20Tools",
}
