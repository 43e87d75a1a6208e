// A Fast DDS peer that shares no code with Harrier, on the loopback interface.
// It answers each geometry_msgs/TwistStamped on /question with one on /answer
// whose numbers are doubled, and serves /theirs and calls /ours as
// rmw_fastrtps_cpp would. It ends when its standard input does.
#include <fastcdr/Cdr.h>
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.h>
#include <fastrtps/utils/IPLocator.h>

#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>
#include <poll.h>

using namespace eprosima::fastdds::dds;
using namespace eprosima::fastrtps::rtps;
using eprosima::fastcdr::Cdr;
using eprosima::fastcdr::FastBuffer;

struct Twist {
  int32_t sec = 0;
  uint32_t nanosec = 0;
  std::string frame;
  std::array<double, 6> values{};
};

// Type serializes a Twist under any name.
struct Type : TopicDataType {
  explicit Type(const std::string &name) {
    setName(name.c_str());
    m_typeSize = 256;
    m_isGetKeyDefined = false;
  }
  bool serialize(void *data, SerializedPayload_t *payload) override {
    auto &t = *static_cast<Twist *>(data);
    FastBuffer buffer(reinterpret_cast<char *>(payload->data), payload->max_size);
    Cdr cdr(buffer, Cdr::DEFAULT_ENDIAN, Cdr::DDS_CDR);
    cdr.serialize_encapsulation() << t.sec << t.nanosec << t.frame << t.values;
    payload->length = cdr.getSerializedDataLength();
    return true;
  }
  bool deserialize(SerializedPayload_t *payload, void *data) override {
    auto &t = *static_cast<Twist *>(data);
    FastBuffer buffer(reinterpret_cast<char *>(payload->data), payload->length);
    Cdr cdr(buffer, Cdr::DEFAULT_ENDIAN, Cdr::DDS_CDR);
    cdr.read_encapsulation() >> t.sec >> t.nanosec >> t.frame >> t.values;
    return true;
  }
  std::function<uint32_t()> getSerializedSizeProvider(void *) override { return [this] { return m_typeSize; }; }
  void *createData() override { return new Twist; }
  void deleteData(void *data) override { delete static_cast<Twist *>(data); }
  bool getKey(void *, InstanceHandle_t *, bool) override { return false; }
};

DomainParticipant *join(int domain) {
  auto udp = std::make_shared<eprosima::fastdds::rtps::UDPv4TransportDescriptor>();
  udp->interfaceWhiteList = {"127.0.0.1"};
  udp->maxInitialPeersRange = 60;
  Locator_t loopback;
  IPLocator::setIPv4(loopback, "127.0.0.1");
  DomainParticipantQos qos;
  qos.transport().use_builtin_transports = false;
  qos.transport().user_transports.push_back(udp);
  // Naming unicast locators leaves multicast out.
  qos.wire_protocol().builtin.metatrafficUnicastLocatorList.push_back(loopback);
  qos.wire_protocol().builtin.initialPeersList.push_back(loopback);
  return DomainParticipantFactory::get_instance()->create_participant(domain, qos);
}

int main() {
  auto *participant = join(std::atoi(std::getenv("ROS_DOMAIN_ID")));
  auto topic = [&](const std::string &name, const std::string &type) {
    TypeSupport(new Type(type)).register_type(participant);
    return participant->create_topic(name, type, TOPIC_QOS_DEFAULT);
  };
  auto *publisher = participant->create_publisher(PUBLISHER_QOS_DEFAULT);
  auto *subscriber = participant->create_subscriber(SUBSCRIBER_QOS_DEFAULT);
  auto writer = [&](Topic *t) { return publisher->create_datawriter(t, DATAWRITER_QOS_DEFAULT); };
  auto reader = [&](Topic *t) { return subscriber->create_datareader(t, DATAREADER_QOS_DEFAULT); };

  reader(topic("ros_discovery_info", "rmw_dds_common::msg::dds_::ParticipantEntitiesInfo_"));
  auto *questions = reader(topic("rt/question", "geometry_msgs::msg::dds_::TwistStamped_"));
  auto *answers = writer(topic("rt/answer", "geometry_msgs::msg::dds_::TwistStamped_"));
  reader(topic("rq/theirsRequest", "std_srvs::srv::dds_::Trigger_Request_"));
  writer(topic("rr/theirsReply", "std_srvs::srv::dds_::Trigger_Response_"));
  auto *requests = writer(topic("rq/oursRequest", "std_srvs::srv::dds_::Trigger_Request_"));

  for (pollfd input{0, POLLIN, 0}; poll(&input, 1, 10) == 0;) {
    Twist twist;
    SampleInfo info;
    if (questions->take_next_sample(&twist, &info) == ReturnCode_t::RETCODE_OK && info.valid_data) {
      twist.frame += "!";
      for (double &v : twist.values) v *= 2;
      requests->write(&twist);
      answers->write(&twist);
    }
  }
  participant->delete_contained_entities();
  DomainParticipantFactory::get_instance()->delete_participant(participant);
}
