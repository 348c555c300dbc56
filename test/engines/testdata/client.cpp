// A member on QuickFIX C++. client_test.go describes the lines that it reads and writes.
//
// Usage: client SETTINGS
#include <quickfix/Application.h>
#include <quickfix/FileLog.h>
#include <quickfix/FileStore.h>
#include <quickfix/Session.h>
#include <quickfix/SessionSettings.h>
#include <quickfix/SocketInitiator.h>
#include <quickfix/ThreadedSSLSocketInitiator.h>

#include <iostream>
#include <memory>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <string>

class Client : public FIX::Application {
  std::mutex mutex;
  std::string logonFields;

  void print(const char *word, const std::string &message) {
    std::lock_guard<std::mutex> lock(mutex);
    std::cout << word << ' ' << message << std::endl;
  }

  void onCreate(const FIX::SessionID &) override {}
  void onLogon(const FIX::SessionID &) override { print("on", ""); }
  void onLogout(const FIX::SessionID &) override { print("off", ""); }
  void fromAdmin(const FIX::Message &m, const FIX::SessionID &) noexcept override { print("accepted", m.toString()); }
  void fromApp(const FIX::Message &m, const FIX::SessionID &) noexcept override { print("accepted", m.toString()); }
  void toApp(FIX::Message &m, const FIX::SessionID &) noexcept override { print("sent", m.toString()); }

  void toAdmin(FIX::Message &m, const FIX::SessionID &) override {
    if (m.getHeader().getField(35) == "A") {
      std::lock_guard<std::mutex> lock(mutex);
      std::istringstream fields(logonFields);
      for (std::string field; fields >> field;) m.setField(std::stoi(field), field.substr(field.find('=') + 1));
    }
    print("sent", m.toString());
  }

 public:
  void setLogonFields(const std::string &fields) {
    std::lock_guard<std::mutex> lock(mutex);
    logonFields = fields;
  }
};

// The dictionaries tell the parser where the repeating groups are.
FIX::Message parse(FIX::Session &session, const std::string &text) {
  const auto &provider = session.getDataDictionaryProvider();
  const auto &id = session.getSessionID();
  auto version = id.isFIXT() ? FIX::ApplVerID(session.getSenderDefaultApplVerID()) : FIX::Message::toApplVerID(id.getBeginString());
  return FIX::Message(text, provider.getSessionDataDictionary(id.getBeginString()), provider.getApplicationDataDictionary(version), false);
}

int main(int, char **argv) {
  std::cin.tie(nullptr);  // or reading would flush the output without its lock
  Client client;
  FIX::SessionSettings settings(argv[1]);
  FIX::FileStoreFactory store(settings);
  FIX::FileLogFactory log(settings);
  std::unique_ptr<FIX::Initiator> initiator;
  if (settings.get().has(FIX::CERT_AUTH_FILE)) {
    initiator.reset(new FIX::ThreadedSSLSocketInitiator(client, store, settings, log));
  } else {
    initiator.reset(new FIX::SocketInitiator(client, store, settings, log));
  }
  FIX::Session &session = *FIX::Session::lookupSession(*settings.getSessions().begin());
  bool started = false;
  for (std::string word, rest; std::getline(std::cin, word, ' ') && std::getline(std::cin, rest);) {
    if (word == "logon") {
      client.setLogonFields(rest);
      session.logon();
      if (!started) initiator->start();
      started = true;
    } else if (word == "logout") {
      session.logout();
    } else if (word == "rewind") {
      session.setNextTargetMsgSeqNum(std::stoi(rest));
    } else if (word == "send") {
      FIX::Message message = parse(session, rest);
      session.send(message);
    } else {
      throw std::invalid_argument(word);
    }
  }
  initiator->stop(true);
}
