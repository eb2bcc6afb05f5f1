"""A stand-in for a chat server, on loopback. `answer(prompt)` gives the reply, and `trouble(body)` any fault."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from tests import toys
from textattack_re import Example


def toy_scores(prompt):
    """The toy model's, for the sentence in our default prompt."""
    return toys.model([Example(tuple(re.findall(r"\w+", re.search("Sentence: (.*)", prompt)[1])))])[0]


def toy_label(prompt):
    return toys.model.labels[int(np.argmax(toy_scores(prompt)))]


def completion(text, tokens=None, finish_reason="stop"):
    """`tokens` has the chosen token and the probabilities in its place."""
    content = [
        {
            "token": token,
            "logprob": float(np.log(others[token])),
            "top_logprobs": [{"token": other, "logprob": float(np.log(p))} for other, p in others.items()],
        }
        for token, others in tokens or ()
    ]
    choice = {"message": {"role": "assistant", "content": text}, "logprobs": {"content": content} if tokens else None}
    return {"object": "chat.completion", "choices": [choice | {"finish_reason": finish_reason}]}


class ChatServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer, self.trouble = toy_label, lambda body: None
        self.requests, self.answered, self.keys = [], [], set()
        self.lock, self.open, self.most_open = threading.Lock(), 0, 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, address):
        """A client that has given up on a stalled request has closed its end."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(body)
            server.keys.add(self.headers["Authorization"])
            server.open += 1
            server.most_open = max(server.most_open, server.open)
        status, content, headers = server.trouble(body) or self._answer(body["messages"][-1]["content"])
        with server.lock:
            server.open -= 1
        payload = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json", "Content-Length": len(payload)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(payload)

    def _answer(self, prompt):
        reply = self.server.answer(prompt)
        self.server.answered.append(prompt)
        return 200, reply if isinstance(reply, dict) else completion(reply), {}

    def log_message(self, *_):
        pass


def error(status, message):
    return status, {"error": {"message": message}}, {"Retry-After-Ms": "1"}
