from judgefarm.farm.protocol import DEFAULT_PORT, release, worker_token

__all__ = ["DEFAULT_PORT", "release", "worker_token"]
