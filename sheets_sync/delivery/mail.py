"""Send each message as one plain-text mail, over a connection that is encrypted and verified."""

import smtplib
import ssl
from contextlib import suppress
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate
from hashlib import sha256

from engine.model.problems import GameError
from sheets_sync.delivery.outgoing import SERVER_REPLY, DeliveryError, OutgoingMessage
from sheets_sync.delivery.settings import SMTP, MailSettings, plain_address
from sheets_sync.reading.cells import cell_text

TIMEOUT = 30.0
LONGEST_LINE = 400  # a header that is folded sooner would have its link encoded
CAP_PAUSE = 3600.0
# A subject shows on a locked phone, so it says no more than this.
_SUBJECTS = {
    "role": "your role",
    "receipt": "your row was received",
    "rejected": "your row does not count",
    "reminder": "a reminder",
    "correction": "a correction",
    "host": "from the host",
}


class Mail:
    def __init__(self, settings: MailSettings) -> None:
        self._settings = settings
        self._server: smtplib.SMTP | None = None

    def send(self, message: OutgoingMessage, title: str, game_key: str) -> None:
        address = plain_address(message.address)
        if not address:
            raise DeliveryError(f"The Email of {message.to} is not one mail address. Correct it in Players.", "address")
        mail = compose(message, address, title, game_key, self._settings)
        options = () if (address + self._settings.sender).isascii() else ("SMTPUTF8", "BODY=8BITMIME")
        # `send_message` would turn "From the host" into ">From the host".
        content = mail.as_bytes(
            policy=(policy.SMTPUTF8 if options else policy.SMTP).clone(max_line_length=LONGEST_LINE)
        )
        while True:
            reused = self._server is not None
            try:
                self._server = self._server or connect(self._settings)
                self._server.sendmail(self._settings.sender, [address], content, options)
            except GameError as why:
                raise DeliveryError(str(why), "channel") from None
            except OSError as error:  # smtplib's own errors are among these
                self.close()
                # Many servers hang up after so many mails, and take more on a new connection.
                hung_up = isinstance(error, smtplib.SMTPServerDisconnected | smtplib.SMTPSenderRefused)
                if _is_daily_cap(error) or not (reused and hung_up):
                    raise _delivery_error(error, self._settings) from None
            else:
                return

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            hang_up(server)


def compose(message: OutgoingMessage, address: str, title: str, game_key: str, settings: MailSettings) -> EmailMessage:
    mail = EmailMessage(policy.SMTP.clone(cte_type="7bit"))
    mailbox, _, domain = settings.sender.rpartition("@")
    mail["From"] = Address(_one_line(settings.sender_name or title), mailbox, domain)
    mail["To"] = Address("", *address.rsplit("@", 1))
    about = _SUBJECTS.get(message.kind, "news for you")
    mail["Subject"] = _one_line(f"{title}{', ' + message.phase if message.phase else ''}: {about}")
    mail["Date"] = formatdate(usegmt=True)
    # A repeat has the same Message-ID, so that mail programs drop it. It differs by game, player and address.
    mark = sha256(f"{game_key}|{message.to}|{address}".casefold().encode()).hexdigest()[:12]
    mail["Message-ID"] = f"<{message.id}.{mark}@{domain}>"
    mail["Auto-Submitted"] = "auto-generated"
    footer = ""
    if message.unsubscribe:
        mail["List-Unsubscribe"] = f"<{message.unsubscribe}>"
        mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        footer = f"\n-- \nTo get no more mail from this game: {message.unsubscribe}\n"
    mail.set_content(f"{message.to},\n\n{message.text}\n{footer}")
    return mail


def connect(settings: MailSettings) -> smtplib.SMTP:
    """Return a connection that is logged in, or raise `GameError`."""
    server: smtplib.SMTP | None = None
    own_name = settings.sender.rpartition("@")[2]  # smtplib would look up this computer's name, which can hang
    try:
        if settings.security == "tls":
            context = ssl.create_default_context()
            server = smtplib.SMTP_SSL(settings.host, settings.port, own_name, timeout=TIMEOUT, context=context)
        else:
            server = smtplib.SMTP(settings.host, settings.port, own_name, TIMEOUT)
        server.ehlo_or_helo_if_needed()
        if settings.security == "starttls":
            server.starttls(context=ssl.create_default_context())
        if settings.user:
            server.login(settings.user, settings.password)
    except (OSError, UnicodeError) as error:
        if server:
            server.close()
        raise GameError(
            f"The mail server {settings.host}, port {settings.port}, {_explain_connect_error(error)}"
        ) from None
    return server


def check_mail(settings: MailSettings) -> None:
    """Connect and log in without sending anything, or raise `GameError`."""
    hang_up(connect(settings))


def hang_up(server: smtplib.SMTP) -> None:
    with suppress(OSError):
        server.quit()
    server.close()


def _one_line(text: str) -> str:
    """Remove line breaks, and break any encoded word that could hide one (C12)."""
    return " ".join(cell_text(text).split()).replace("=?", "= ?")[:200]


def _explain_connect_error(error: Exception) -> str:
    """Explain a failed connection. The server's reply is left out, since it may repeat the password."""
    hint = f"Check {SMTP}PORT and {SMTP}SECURITY: usually 587 with starttls, or 465 with tls."
    match error:
        case smtplib.SMTPAuthenticationError():
            return f"refused the login. Check {SMTP}USER and {SMTP}PASSWORD; many providers want an app password."
        case ssl.SSLCertVerificationError():
            return (
                f"has a certificate that cannot be trusted ({error.verify_message.rstrip('.')}). "
                f"Check that {SMTP}HOST is the name that your provider gives."
            )
        case smtplib.SMTPNotSupportedError() if "STARTTLS" in str(error):
            return f"offers no encryption, so nothing was sent to it. {hint}"
        case smtplib.SMTPNotSupportedError():
            return f"takes no login on this connection. {hint}"
        case ssl.SSLError():
            return f"does not speak this kind of encryption. {hint}"
        case smtplib.SMTPResponseException():
            return f"refused the connection with code {error.smtp_code}. Try later, or ask your provider."
    return f"cannot be reached, or does not answer. Check the network and {SMTP}HOST. {hint}"


def _is_daily_cap(error: OSError) -> bool:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return any(b"5.4.5" in reply for _, reply in error.recipients.values())
    return isinstance(error, smtplib.SMTPResponseException) and "5.4.5" in str(error.smtp_error)


def _delivery_error(error: OSError, settings: MailSettings) -> DeliveryError:
    def quote_reply(reply: bytes | str) -> str:
        text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
        return SERVER_REPLY + _one_line(text.replace(settings.password, "…") if settings.password else text)

    if _is_daily_cap(error):
        why = (
            "The mail server takes no more mail from this account today. modsheet tries again every hour, roles and "
            "results first. Send anything urgent by hand, and tick Sent."
        )
        return DeliveryError(why, "channel", CAP_PAUSE)
    match error:
        case smtplib.SMTPRecipientsRefused():
            ((code, reply),) = error.recipients.values()
            fix = "Check Email in Players." if code >= 500 else "It may take it later."
            why = f"The mail server refused the address (code {code}). {fix}{quote_reply(reply)}"
            return DeliveryError(why, "address")
        case smtplib.SMTPSenderRefused():
            why = f"The mail server refused the sender (code {error.smtp_code}). Check {SMTP}FROM and the login."
            return DeliveryError(why + quote_reply(error.smtp_error), "channel")
        case smtplib.SMTPResponseException():
            why = f"The mail server refused the message (code {error.smtp_code}). Send it by hand, and tick Sent."
            return DeliveryError(why + quote_reply(error.smtp_error), "message")
        case smtplib.SMTPNotSupportedError():
            return DeliveryError("The mail server takes only ASCII addresses. Change Email in Players.", "address")
    return DeliveryError("The mail server hung up, or stopped answering. It may take it later.", "address")
