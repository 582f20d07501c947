"""Several real servers on one workspace, some of them killed. What was acknowledged must be there."""

import contextlib
import random
import threading
from concurrent.futures import ThreadPoolExecutor

from support import repository


def save_until_stopped(server, name, count, acknowledged, after_each=lambda: None):
    with contextlib.suppress(EOFError, OSError, ValueError):
        for number in range(count):
            body = f"{name} {number} " * 40
            result = server.call("memory_save", title=f"{name} number {number}", summary="Written at once", body=body)
            assert result["ok"], result
            acknowledged[result["id"]] = body
            after_each()


def assert_all_there(memory, acknowledged):
    stored = {note["id"]: note["body"] for note in memory.ok("memory_list", status="all", limit=10**6)["notes"]}
    assert {note_id: stored.get(note_id) for note_id in acknowledged} == acknowledged
    assert memory.ok("memory_doctor")["problems"] == []


def test_eight_processes_start_together_on_an_empty_store(start_server, project, open_memory, long):
    repository(project)
    servers, acknowledged, each = [start_server(project) for _ in range(8)], {}, 500 if long else 25
    together = threading.Barrier(len(servers))

    def write(number):
        together.wait()
        save_until_stopped(servers[number], f"Writer{number}", each, acknowledged)

    with ThreadPoolExecutor(len(servers)) as pool:
        list(pool.map(write, range(len(servers))))
    assert len(acknowledged) == 8 * each
    assert_all_there(open_memory(project), acknowledged)


def test_killing_a_writer_loses_nothing_that_it_acknowledged(start_server, project, open_memory, long):
    chance, acknowledged, bystander = random.Random(1), {}, start_server(project)
    for round_ in range(200 if long else 5):
        victim, writing = start_server(project), threading.Event()
        with ThreadPoolExecutor(2) as pool:
            writers = [
                pool.submit(save_until_stopped, victim, f"Victim{round_}", 10**6, acknowledged, writing.set),
                pool.submit(save_until_stopped, bystander, f"Bystander{round_}", 10, acknowledged),
            ]
            assert writing.wait(60)
            threading.Event().wait(chance.uniform(0, 0.4 if round_ % 5 == 0 else 0.03))  # some meet the backup
            victim.process.kill()
            victim.process.wait()
            for writer in writers:
                writer.result()
        assert f"Bystander{round_} 9 " * 40 in acknowledged.values()
    assert_all_there(open_memory(project), acknowledged)
