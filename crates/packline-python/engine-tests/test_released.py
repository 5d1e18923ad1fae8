"""The logs that the package of release 0.3 wrote, and settings that its docs show."""

import importlib
import json
import os
import shutil
from decimal import Decimal

import pyarrow as pa
import pytest

import packline
from tools import REPOSITORY, command, log_of_each_type

DATA = REPOSITORY / "compat-tests" / "data" / "0.3"
SALES = [{"id": it * 1000, "item": "tea" if it % 3 else None} for it in range(1100)]


@pytest.fixture
def generate(tmp_path, monkeypatch):
    def module(name, schema):
        command("generate", "--lang", "python", "-o", tmp_path / f"{name}.py", schema)
        monkeypatch.syspath_prepend(tmp_path)
        return importlib.import_module(name)

    return module


def test_logs_of_records_and_of_a_table(tmp_path, generate):
    sale = generate("released_sale", DATA / "sale.json")
    records, table = tmp_path / "python-records.plog", tmp_path / "python-table.plog"
    with sale.LogWriter(
        sale.root, records, columns=True, compression="lz4", flush_interval=None
    ) as log:
        for fields in SALES:
            log.append(sale.Sale(**fields))
    schema = pa.schema([pa.field("id", pa.uint64(), nullable=False), ("item", pa.string())])
    packline.write(table, pa.Table.from_pylist(SALES, schema))

    for today in records, table:
        stored = DATA / today.name
        if "COMPAT_RECORD" in os.environ and not stored.exists():
            shutil.copy(today, stored)
        for path in today, stored:
            assert list(packline.LogReader(path)) == SALES
            assert pa.table(packline.scan(path)).to_pylist() == SALES


def test_accept_rename(tmp_path, generate):
    text = (DATA / "sale.json").read_text().replace("Sale", "Purchase")
    schema = tmp_path / "purchase.json"
    schema.write_text(text.replace('"id"', '"number"').replace('"item"', '"article"'))
    purchase = generate("released_purchase", schema)
    log = shutil.copy(DATA / "arrow.plog", tmp_path)

    with pytest.raises(packline.PacklineError, match="shares no name"):
        purchase.LogWriter(purchase.root, log)
    with purchase.LogWriter(purchase.root, log, accept_rename=True) as writer:
        assert writer.append(purchase.Purchase(7, None)) == len(SALES)
    with pytest.raises(packline.PacklineError, match="shares no name"):
        packline.scan(log)
    assert pa.table(packline.scan(log, accept_rename=True)).num_rows == len(SALES) + 1


def test_as_stored(tmp_path):
    log, fields = tmp_path / "jobs.plog", [{"name": "id", "type": "u8"}]
    newer = {
        "version": 2,
        "upgrade": True,
        "struct": [*fields, {"name": "tries", "type": "u8", "since": 2}],
    }
    for job, record in (
        ({"version": 1, "struct": fields}, b'{"id":1}'),
        (newer, b'{"id":2,"tries":3}'),
    ):
        schema = tmp_path / "job.json"
        schema.write_text(
            json.dumps({"packline_schema": 2, "root": {"ref": "Job"}, "types": {"Job": job}})
        )
        command("encode", "-s", schema, "--append", "-o", log, stdin=record)

    with pytest.raises(ValueError, match="upgrade"):
        pa.table(packline.scan(log))
    assert pa.table(packline.scan(log, as_stored=True))["tries"].to_pylist() == [None, 3]


def test_decimal_scale(tmp_path):
    prices = pa.table(
        packline.scan(log_of_each_type(tmp_path), columns=["price"], decimal_scale=2)
    )["price"]
    assert (prices.type.scale, prices.to_pylist()) == (2, [Decimal("1.50"), None])
