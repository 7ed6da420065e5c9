def test_a_key_reads_over_http(live):
    assert live.post("{ agents { totalCount } }").json() == {"data": {"agents": {"totalCount": 0}}}
