"""Running students' code in another process, which gets inputs and gives back plain numbers."""

from .process import Budget, Child, Sandbox, SandboxFault, Stopped
from .protection import open_sandbox, protection

__all__ = ["Budget", "Child", "Sandbox", "SandboxFault", "Stopped", "open_sandbox", "protection"]
