"""Sends opentrack's packets to the game's own socket."""

import socket
import struct

LOOPBACK_ADDRESS = "127.0.0.1"


def bind_port(port=0):
    udp_socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        udp_socket.bind((LOOPBACK_ADDRESS, port))
    except OSError:
        udp_socket.close()
        raise
    return udp_socket


def find_free_port():
    with bind_port() as udp_socket:
        return udp_socket.getsockname()[1]


def pack_pose(x=0, y=0, z=0, yaw=0, pitch=0, roll=0):
    return struct.pack("<6d", x, y, z, yaw, pitch, roll)


def send_packets(port, *packets):
    with bind_port() as udp_socket:
        for packet in packets:
            udp_socket.sendto(packet, (LOOPBACK_ADDRESS, port))
