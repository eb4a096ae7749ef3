<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{{ identifier }}" version="1"
  xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2"
  xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata>
    <schema>ADL SCORM</schema>
    <schemaversion>1.2</schemaversion>
  </metadata>
  <organizations default="organization">
    <organization identifier="organization">
      <title>{{ title|truncate(200) }}</title>
      <item identifier="item" identifierref="book" isvisible="true">
        <title>{{ title|truncate(200) }}</title>
        {% if pass_mark %}
        <adlcp:masteryscore>{{ pass_mark }}</adlcp:masteryscore>
        {% endif %}
      </item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="book" type="webcontent" adlcp:scormtype="sco" href="{{ launch }}">
      {% for path in paths %}
      <file href="{{ path|urlencode }}"/>
      {% endfor %}
    </resource>
  </resources>
</manifest>
