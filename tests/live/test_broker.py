"""The folder broker, under writers and readers that run at once."""

from concurrent.futures import ThreadPoolExecutor
from queue import Empty

import pytest
from kombu import Connection

from telerehab.outbox.broker import Transport


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.HOME = tmp_path


def test_each_message_arrives_whole_and_once():
    def send_then_take(number):
        with Connection("folder://localhost", transport=Transport) as connection:
            queue = connection.SimpleQueue("planning", no_ack=True)
            queue.put([number, "x" * 100_000])
            return queue.get(timeout=60).payload[0]

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(send_then_take, range(100))) == list(range(100))


def test_a_file_left_empty_by_a_power_cut_is_dropped(tmp_path):
    with Connection("folder://localhost", transport=Transport) as connection:
        queue = connection.SimpleQueue("planning", no_ack=True)
        queue.put("lost")
        [message] = (tmp_path / "broker" / "planning").iterdir()
        message.write_text("")
        queue.put("kept")
        assert queue.get_nowait().payload == "kept"
        with pytest.raises(Empty):
            queue.get_nowait()
    assert not message.exists()
