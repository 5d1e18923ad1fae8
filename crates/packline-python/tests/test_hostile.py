"""Objects and input that could crash, stall or leak."""

import collections
import contextlib
import dataclasses
import decimal
import gc
import io
import random
import signal
import sys
import threading
import tracemalloc
import uuid
import weakref

import pytest
from packline._support import bind

from packline import Limits, LogReader, LogWriter, PacklineError
from support import encode, event, event_2, module_of, refused, run_python, shop, struct_of


def item_with(count):
    """An item whose `count` is what that function gives."""
    return type("Lazy", (shop.Item,), {"count": property(lambda _: count(), lambda *_: None)})(
        "a", 0
    )


def test_a_subclass_is_read_through_its_properties():
    assert shop.Item_codec.encode(item_with(lambda: 9)) == b"\1a\x09"
    assert encode(shop.ByColor, {type("Pale", (shop.Color_Gray,), {})(7): 2}) == "01 01 07 02"
    with pytest.raises(ZeroDivisionError):
        shop.Item_codec.encode(item_with(lambda: 1 // 0))
    nested = item_with(lambda: len(shop.Item_codec.encode(shop.Item("long", 1))))
    assert shop.Item_codec.encode(nested) == b"\1a\6"


def test_a_subclass_of_a_builtin_is_taken_for_its_value():
    def lying(base):
        methods = dict.fromkeys(["__len__", "__index__", "__int__", "encode"], lambda *_: 1)
        return type("Lying", (base,), methods)

    assert encode(shop.U16, lying(int)(300)) == "ac 02"
    assert encode(shop.Text, lying(str)("abc")) == "03 61 62 63"
    assert encode(shop.Blob, lying(bytes)(b"abc")) == "03 61 62 63"
    assert encode(shop.Offsets, lying(list)([1, 2, 3])) == "03 01 02 03"
    assert encode(shop.Tuple, collections.namedtuple("Pair", "a b")(1, True)) == "01 01"
    assert encode(shop.Scores, collections.Counter([2, 1, 2])) == "02 01 01 02 02"


@pytest.mark.parametrize("change", [list.clear, list.pop, lambda items: items.extend(items * 99)])
@pytest.mark.parametrize("wrap", [lambda items: shop.Order(1, items), shop.Rows])
def test_a_list_that_changes_is_refused(change, wrap):
    items = [shop.Item("x" * 99, 1) for _ in range(9)]
    items[3] = item_with(lambda: change(items) and 1 or 1)
    value = wrap(items)
    refused("changed its length", getattr(shop, f"{type(value).__name__}_codec").encode, value)


def test_a_value_that_is_dropped_while_it_is_encoded_stays_alive():
    def drop():
        order.items = order.tags = []
        gc.collect()
        return 1

    order = shop.Order(1, [item_with(drop), shop.Item("b" * 9, 2)])
    assert shop.decode(shop.encode(order)).items == [shop.Item("a", 1), shop.Item("b" * 9, 2)]

    module = module_of({"map": ["u8", {"ref": "A"}]}, {"A": struct_of(a="u8")})
    clearing = type("Clearing", (module.A,), {"a": property(lambda _: entries.clear() or 5)})
    entries = {1: object.__new__(clearing), 2: module.A(6)}
    assert module.encode(entries) == b"\2\1\5\2\6"


@pytest.mark.parametrize("stack", [64 << 10, 256 << 10, 8 << 20])
def test_the_end_of_any_stack_is_an_error(stack):
    script = """
import sys, threading, shop
limits, kinds = shop.Limits(max_depth=2**70), []
def attempt(function, *arguments):
    try:
        function(*arguments, limits)
    except shop.PacklineError as error:
        kinds.append(error.kind)
def run():
    chain, document = shop.Chain(None), []
    chain.value = chain
    document.append({"a": document})
    attempt(shop.Chain_codec.encode, chain)
    attempt(shop.Document_codec.encode, shop.Document(document))
    attempt(shop.Chain_codec.decode, b"\\1" * 10**6)
    attempt(shop.Tree_codec.decode, b"\\1" * 10**6)
    attempt(shop.Document_codec.decode, b"\\7\\1\\0" * 10**6)
    for depth in 10, 100, 1000, 5000:
        attempt(shop.Tree_codec.decode, b"\\1" * depth)
threading.stack_size(int(sys.argv[1]))
threading.Thread(target=run).start()
threading._shutdown()
print(len(kinds), set(kinds[:5]))
"""
    ran = run_python(script, str(stack))
    assert (ran.returncode, ran.stdout) == (0, "9 {'LimitExceeded'}\n"), ran.stderr


def test_only_plain_classes_with_slots_are_bound():
    schema = '{"packline_schema": 1, "root": {"ref": "A"}, "types": {"A": %s}}'
    schema %= '{"struct": [{"name": "a", "type": "u8"}]}'
    for bases, fields, slots in ((), "a", False), ((Exception,), "a", True), ((), "ab", True):
        made = dataclasses.make_dataclass("A", list(fields), bases=bases, slots=slots)
        with pytest.raises((TypeError, AttributeError)):
            bind(1, "a", schema, {"A": made})


def payload_of(keys, kind):
    """The keys as a list, which has the bytes of a set."""
    return module_of({"seq": kind}).encode(keys)


def test_keys_with_one_hash_are_refused():
    numbers = [index * sys.hash_info.modulus for index in range(40_000)]
    for kind, keys in [
        ("u128", numbers),
        ("uuid", [uuid.UUID(int=it) for it in numbers]),
        ({"tuple": ["string", "u128"]}, [("a", it) for it in numbers]),
    ]:
        decode = module_of({"set": kind}).decode
        assert refused("collide", decode, payload_of(keys, kind)).kind == "LimitExceeded"
        decode = module_of({"map": [kind, {"tuple": []}]}).decode
        assert refused("collide", decode, payload_of(keys, kind)).kind == "LimitExceeded"


def test_keys_that_fill_the_slots_on_the_way_to_another_are_refused():
    # In a dict of 2^17 slots, the search for 0 starts at the slot of 2^17 and goes to 1, 6, 31.
    keys = [2**17]
    while len(keys) < 43_700:
        keys.append((keys[-1] * 5 + 1) % 2**17)
    keys += [0] * 40_000
    assert len(set(map(hash, keys))) > 43_000
    refused("collide", module_of({"map": ["u32", {"tuple": []}]}).decode, payload_of(keys, "u32"))


@pytest.mark.parametrize("shift", [0, 1, 12, 32, 45, 64, 96])
def test_ordinary_keys_are_not_taken_for_colliding(shift):
    keys = [index << shift for index in range(100_000)]
    assert module_of({"set": "u128"}).decode(payload_of(keys, "u128")) == set(keys)
    entries = module_of({"map": ["u128", {"tuple": []}]}).decode(payload_of(keys, "u128"))
    assert list(entries) == keys


def test_a_million_calls_leak_nothing(small):
    resource = pytest.importorskip("resource")
    order = shop.Order(300, [shop.Item("é", 1), shop.Item("abc", 2)], ["tag"])
    values = [
        (shop.root, order),
        (shop.root, shop.Order(1, [shop.Item("abc", 256)])),
        (shop.Rows_codec, shop.Rows(order.items * 4)),
        (shop.Document_codec, shop.Document({"a": [1.5, None, 2**70]})),
        (shop.Money_codec, shop.Money(decimal.Decimal("1.5"))),
        (shop.Id_codec, shop.Id(uuid.UUID(int=2**100))),
        (shop.ByFloat_codec, shop.ByFloat([(0.5, 1)])),
        (shop.Outcome_codec, shop.Outcome(shop.Err("no"))),
        (shop.State_codec, shop.State_New()),
    ]
    log = small.read_bytes()

    def rounds(count):
        calls, seeded = 0, random.Random(1)
        while calls < count:
            codec, value = seeded.choice(values)
            with contextlib.suppress(PacklineError):
                calls += 1
                data = codec.encode(value)
                for payload in data, data[: seeded.randrange(len(data))]:
                    calls += 1
                    codec.decode(payload)
            if seeded.random() < 0.001:
                list(LogReader(io.BytesIO(log.replace(b"user 3", b"user 4")), on_error=id))
        gc.collect()
        shared = [
            None,
            order,
            order.items[0].sku,
            shop.Item,
            shop.Err,
            shop.State_codec.decode(b"\0\0"),
        ]
        counts = [sys.getallocatedblocks(), *map(sys.getrefcount, shared)]
        return counts, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    (before, low), (after, high) = rounds(20_000), rounds(1_000_000)
    assert all(abs(new - old) < 1000 for old, new in zip(before, after, strict=True)), (
        before,
        after,
    )
    # In bytes on macOS, and otherwise in KiB.
    assert (high - low) * (1 if sys.platform == "darwin" else 1024) < 4 << 20


def test_a_module_and_a_reader_in_a_cycle_are_collected(small):
    module = module_of({"ref": "A"}, {"A": struct_of(a="u8")})
    file = type("File", (io.BytesIO,), {})(small.read_bytes())
    module.A.codec, file.reader = module.root, LogReader(file)
    references = [weakref.ref(module.A), weakref.ref(file)]
    del sys.modules[module.__name__], module, file
    gc.collect()
    assert [it() for it in references] == [None, None]


def test_the_collector_is_left_as_it_was_found():
    for switch in gc.disable, gc.enable:
        switch()
        refused(None, shop.decode, b"\2\5")
        shop.U8_codec.decode(b"\1")
        assert gc.isenabled() == (switch is gc.enable)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer")
def test_ctrl_c_ends_a_call_that_would_take_days():
    # Each struct holds the one before it twice, so its value is small and has 2^50 parts.
    types = {f"T{n + 1}": struct_of(a={"ref": f"T{n}"}, b={"ref": f"T{n}"}) for n in range(50)}
    module = module_of({"ref": "T50"}, types | {"T0": struct_of()})
    value = module.T0()
    for depth in range(1, 51):
        value = getattr(module, f"T{depth}")(value, value)
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for function, argument in (module.encode, value), (module.decode, b""):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
                function(argument, Limits(max_alloc=2**64))
    finally:
        signal.signal(signal.SIGVTALRM, previous)
    assert gc.isenabled()


@pytest.mark.parametrize("columns", [False, True])
def test_other_threads_run_while_blocks_are_read_and_written(columns, tmp_path):
    """With no forced switches, another thread runs only when this one gives up the GIL."""
    turns, is_done, interval = [0], threading.Event(), sys.getswitchinterval()

    def count():
        while not is_done.wait(0.0001):
            turns[0] += 1

    def yields(action):
        for _ in range(100):
            before = turns[0]
            action()
            if turns[0] > before:
                return True
        return False

    thread, records = threading.Thread(target=count), [event(it) for it in range(30_000)]
    sys.setswitchinterval(1000)
    thread.start()
    try:
        with LogWriter(event_2.root, tmp_path / "log", columns=columns, compression="zstd") as log:
            assert yields(lambda: list(map(log.append, records)))
        with LogReader(event_2.root, tmp_path / "log") as log:
            assert yields(lambda: log.seek(0) or list(log))
        assert not yields(lambda: event_2.decode(event_2.encode(records[0])))
    finally:
        sys.setswitchinterval(interval)
        is_done.set()
        thread.join()


@pytest.mark.parametrize("columns", [False, True])
def test_the_dicts_that_a_schema_puts_around_a_byte_are_charged(columns, tmp_path):
    types = {f"T{n + 1}": struct_of(a={"ref": f"T{n}"}) for n in range(50)}
    module = module_of({"seq": {"ref": "T50"}}, types | {"T0": struct_of(a="u8")})
    with LogWriter(module.root, tmp_path / "log", columns=columns) as log:
        for _ in range(2):
            log.append(module.decode(b"\xe8\7" + bytes(1000)))
    tracemalloc.start()
    refused("max_alloc", next, LogReader(tmp_path / "log", Limits(max_alloc=2 << 20)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 << 20
    assert len(next(LogReader(tmp_path / "log"))) == 1000
